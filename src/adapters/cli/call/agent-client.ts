import type { IncomingMessage } from 'node:http';
import { isLeft } from 'fp-ts/lib/Either.js';
import { newTraceId, traceparentOf } from '../../../application/traces/trace-context.js';
import { CARD_PATH, DEPLOYMENT_PATH, REMOTE_AGENT_PATH } from '../../../application/api/agent-urls.js';
import { CardFields as Fields } from '../../../domain/a2a/card-fields.js';
import { readCard, type CardEndpoint } from '../../../domain/a2a/card.js';
import { EventStream } from '../../../domain/a2a/framing.js';
import { VERSIONS } from '../../../domain/a2a/version.js';
import { rpcRequest, type Verb } from '../../../domain/a2a/write-wire.js';
import { isObject, type JsonObject } from '../../../domain/json/parse.js';
import { CommandError, reference } from '../command-error.js';
import { jsonIn, notGatehouse, pathTo, readJson, send } from '../http.js';
import { refusal } from '../refusal.js';
import type { Target } from '../target.js';

/** The documents of a reply: one, or one for each event of a stream. */
async function* documentsIn(response: IncomingMessage): AsyncGenerator {
  const pieces: Buffer[] = [];
  const ready: string[] = [];
  const documents = {
    write: (bytes: Buffer) => pieces.push(bytes),
    end: () => ready.push(new TextDecoder().decode(Buffer.concat(pieces.splice(0)))),
  };
  const isStream = /^text\/event-stream/i.test(response.headers['content-type'] ?? '');
  const framing = isStream ? new EventStream(documents) : documents;
  for await (const bytes of response) {
    framing.write(bytes as Buffer);
    // An event without data only keeps the connection alive.
    for (const text of ready.splice(0)) if (text.trim() !== '') yield jsonIn(text);
  }
  if (!isStream) yield jsonIn(new TextDecoder().decode(Buffer.concat(pieces)));
}

/** One agent, behind the gateway. The token goes to GATEHOUSE_URL alone, whatever address the card names. */
export class AgentClient {
  /** Chosen here, so that even a reply that breaks off can be looked up. */
  traceId = newTraceId();
  readonly #path: string;

  constructor(
    private readonly target: Target,
    agent: { folderKey: string } & ({ slug: string } | { deploymentId: string }),
  ) {
    this.#path = `${pathTo(target, 'slug' in agent ? REMOTE_AGENT_PATH : DEPLOYMENT_PATH, agent)}/`;
  }

  /** The newest card lists every version on offer, best first. */
  async card(): Promise<{ endpoints: readonly CardEndpoint[]; streams: boolean }> {
    const headers = this.#headers(VERSIONS[0]);
    const response = await send(this.target, { method: 'GET', path: this.#path + CARD_PATH, headers });
    const reply = await readJson(this.target, response);
    const card = readCard(reply);
    if (isLeft(card)) throw this.#errorIn(reply) ?? notGatehouse(this.target, response);
    const { endpoints, published } = card.right;
    return { endpoints, streams: new Fields(published).object('capabilities').flag('streaming') };
  }

  async *request(endpoint: CardEndpoint, verb: Verb, params: object, signal?: AbortSignal) {
    const { version } = endpoint;
    const response = await send(this.target, {
      method: 'POST',
      path: this.#path,
      headers: { ...this.#headers(version), accept: verb === 'stream' ? 'text/event-stream' : 'application/json' },
      body: rpcRequest(endpoint, verb, params),
    });
    signal?.addEventListener('abort', () => response.destroy());
    try {
      for await (const reply of documentsIn(response)) yield this.#resultOf(reply, response);
    } catch (error) {
      if (error instanceof CommandError) throw error;
      if (!signal?.aborted) throw this.incomplete('broke off');
    }
  }

  incomplete(how: string): CommandError {
    return new CommandError(
      `The agent's reply ${how} before it was complete. The agent may have acted on the message. (trace ${this.traceId})`,
    );
  }

  #headers(version: string) {
    return { 'a2a-version': version, traceparent: traceparentOf(this.traceId) };
  }

  #resultOf(reply: unknown, { statusCode = 0 }: IncomingMessage): JsonObject {
    if (isObject(reply) && isObject(reply.result)) return reply.result;
    const where = reference(`HTTP ${statusCode}`, this.traceId);
    throw this.#errorIn(reply) ?? new CommandError(`The reply is not an A2A result. ${where}`);
  }

  #errorIn(reply: unknown): CommandError | undefined {
    if (!isObject(reply) || !isObject(reply.error)) return undefined;
    const error = new Fields(reply.error);
    const message = error.text('message') ?? 'no reason given';
    const [info] = error.objects('data');
    // The gateway's own errors carry the trace id. Any other is the agent's.
    if (info?.object('metadata').text('traceId') !== undefined) {
      return refusal(message, info.text('reason') ?? '', this.traceId);
    }
    const code = `JSON-RPC ${String(Number(reply.error.code))}`;
    return new CommandError(`The agent answered with an error: ${message} ${reference(code, this.traceId)}`);
  }
}
