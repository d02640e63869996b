import { createParser } from 'eventsource-parser';
import { request, type Dispatcher } from 'undici';
import type { TurnFault, TurnRequest } from '../../application/ports/agent-runtime.js';
import type { DialFailure } from '../../domain/failure.js';
import { parseJson } from '../../domain/json/parse.js';
import type { Limits } from '../../domain/limits.js';

/** How a runtime's server is reached. */
export interface Line {
  readonly dispatcher: (tenant: string) => Dispatcher;
  readonly failureOf: (error: unknown, origin: string) => DialFailure;
  readonly limits: Limits;
}

export interface Post {
  /** What messages call the server. */
  readonly who: string;
  readonly url: URL;
  readonly bearer: string | undefined;
  readonly body: object;
}

/** Takes one JSON document of the answer, and says if it is of no use. `isWhole` is false for an event of a stream. */
export type Hear = (document: unknown, isWhole: boolean) => TurnFault | undefined;

/** Statuses that blame the request's content. */
const REFUSALS = [400, 413, 415, 422];

/** A server's own words are not passed on: they can echo its key, or the conversation. */
function faultOfStatus(who: string, status: number): TurnFault {
  const hint = status === 401 || status === 403 ? ', so it does not accept the credential' : '';
  return { problem: `${who} answered HTTP ${status}${hint}`, wasRefused: REFUSALS.includes(status) || undefined };
}

function faultOfDial(who: string, failure: DialFailure): TurnFault {
  if (failure.type === 'AgentTimedOut') return { problem: `${who} ran into the ${failure.phase} timeout` };
  const problem =
    failure.type === 'AgentGuarded'
      ? `the network guard refused the address of ${who}`
      : `the connection to ${who} failed`;
  return { problem, detail: failure.detail };
}

async function readAnswer({ body, headers }: Dispatcher.ResponseData, who: string, limits: Limits, hear: Hear) {
  const isStream = /^text\/event-stream/i.test(String(headers['content-type']));
  const take = (text: string) => {
    const document = parseJson(text, limits);
    return document._tag === 'Right'
      ? hear(document.right, !isStream)
      : { problem: `the answer of ${who} is not usable JSON` };
  };
  const events: string[] = [];
  const [decoder, parser] = [new TextDecoder(), createParser({ onEvent: ({ data }) => events.push(data) })];
  let [whole, held] = ['', 0];
  for await (const bytes of body as AsyncIterable<Buffer>) {
    if ((held += bytes.length) > limits.maxRequestBytes) {
      return { problem: `${who} sent more than ${limits.maxRequestBytes} bytes in one piece` };
    }
    const text = decoder.decode(bytes, { stream: true });
    if (isStream) parser.feed(text);
    else whole += text;
    for (const data of events.splice(0)) {
      held = 0;
      // OpenAI's mark for the end of a stream is not JSON.
      const fault = data === '[DONE]' ? hear(data, false) : data === '' ? undefined : take(data);
      if (fault) return fault;
    }
  }
  return isStream ? undefined : take(whole);
}

/** Posts once, following no redirect, and reads an answer that is JSON or a stream of it. */
export async function post(line: Line, turn: TurnRequest, { who, url, bearer, body }: Post, hear: Hear) {
  const { limits } = line;
  try {
    const answer = await request(url, {
      dispatcher: line.dispatcher(turn.tenant),
      method: 'POST',
      headers: {
        ...turn.headers,
        'content-type': 'application/json',
        accept: 'text/event-stream, application/json',
        authorization: bearer && `Bearer ${bearer}`,
      },
      body: JSON.stringify(body),
      signal: turn.signal,
      headersTimeout: limits.timeouts.firstByteMs,
      bodyTimeout: limits.timeouts.idleMs,
    });
    if (answer.statusCode === 200) return await readAnswer(answer, who, limits, hear);
    answer.body.on('error', () => undefined).destroy();
    return faultOfStatus(who, answer.statusCode);
  } catch (error) {
    return faultOfDial(who, line.failureOf(error, url.origin));
  }
}
