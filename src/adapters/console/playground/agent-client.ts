import { createParser } from 'eventsource-parser';
import { CARD_PATH } from '../../../application/api/agent-urls.js';
import { CardFields } from '../../../domain/a2a/card-fields.js';
import { VERSIONS, type Version } from '../../../domain/a2a/version.js';
import { isObject, type JsonObject } from '../../../domain/json/object.js';
import { fetchAgent } from '../api/client.js';
import { failureOf, jsonOf } from '../api/gateway.js';

export interface Endpoint {
  readonly version: Version;
  readonly tenant: string | undefined;
}

export interface Card {
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly endpoints: readonly [Endpoint, ...Endpoint[]];
  readonly streams: boolean;
  readonly examples: readonly string[];
}

/** A JSON-RPC error. One of the gateway's own has its code in `reason`. */
export class RpcError extends Error {
  readonly reason: string | undefined;

  constructor(error: JsonObject) {
    const fields = new CardFields(error);
    const [info] = fields.objects('data');
    const isOurs = info?.object('metadata').text('traceId') !== undefined;
    const message = fields.text('message') ?? 'no reason given';
    super(isOurs ? message : `The agent answered with error ${fields.text('code') ?? '?'}: ${message}`);
    this.reason = isOurs ? info.text('reason') : undefined;
  }
}

export const errorIn = (reply: unknown): RpcError | undefined =>
  isObject(reply) && isObject(reply.error) ? new RpcError(reply.error) : undefined;

/** The newest card lists every version on offer. */
export async function readCard(url: string, signal: AbortSignal): Promise<Card> {
  const response = await fetchAgent(url + CARD_PATH, { headers: { 'a2a-version': VERSIONS[0] }, signal });
  const reply = await jsonOf(response);
  const card = new CardFields(reply);
  const [best, ...others] = VERSIONS.flatMap((version) => {
    const offer = card.objects('supportedInterfaces').find((each) => each.text('protocolVersion') === version);
    return offer ? { version, tenant: offer.text('tenant') } : [];
  });
  if (!best) throw errorIn(reply) ?? failureOf(response, reply);
  return {
    name: card.text('name'),
    description: card.text('description'),
    endpoints: [best, ...others],
    streams: card.object('capabilities').flag('streaming'),
    examples: card.objects('skills').flatMap((skill) => skill.texts('examples') ?? []),
  };
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const incomplete = (how: string): Error =>
  new Error(`The reply ${how} before it was complete. The agent may have acted on the message.`);

const brokeOff = () => Promise.reject(incomplete('broke off'));

/** The documents of a reply as they arrive: one, or one for each event of a stream. */
export async function* documentsIn(response: Response): AsyncGenerator<string> {
  if (!response.body || !/^text\/event-stream/i.test(response.headers.get('content-type') ?? '')) {
    yield await response.text().catch(brokeOff);
    return;
  }
  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => data.trim() !== '' && ready.push(data) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const { done, value } = await reader.read().catch(brokeOff);
    if (done) return;
    parser.feed(value);
    yield* ready.splice(0);
  }
}
