import { createParser } from 'eventsource-parser';
import { isRight, right, type Either } from 'fp-ts/lib/Either.js';
import { request, type Dispatcher } from 'undici';
import { inSlices } from '../../application/in-slices.js';
import type { TurnFault, TurnRequest } from '../../application/ports/agent-runtime.js';
import { ByteQueue, utf8Of, wholeOf } from '../../domain/byte-queue.js';
import type { DialFailure, Failure } from '../../domain/failure.js';
import { parseBytes, parseText } from '../../domain/json/build.js';
import { piecesOf } from '../../domain/json/write.js';
import type { Limits } from '../../domain/limits.js';
import type { Sliced } from '../../domain/sliced.js';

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

/** Puts an answer together from its JSON documents. */
export interface Listener {
  /** Says if the document is of no use. `isWhole` is false for an event of a stream. */
  hear(document: unknown, isWhole: boolean): TurnFault | undefined | Sliced<TurnFault | undefined>;
  /** Once it has the last of a stream, whatever becomes of the connection does not matter. */
  readonly hasAll: boolean;
}

const EVENTS_AT_ONCE = 100;
const NO_FIRST_BYTE: DialFailure = { type: 'AgentTimedOut', phase: 'first byte' };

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

async function readAnswer({ body, headers }: Dispatcher.ResponseData, who: string, limits: Limits, listener: Listener) {
  const isStream = /^text\/event-stream/i.test(String(headers['content-type']));
  function* hear(document: Either<Failure, unknown>): Sliced<TurnFault | undefined> {
    if (!isRight(document)) return { problem: `the answer of ${who} is not usable JSON` };
    const heard = listener.hear(document.right, !isStream);
    return heard && Symbol.iterator in heard ? yield* heard : heard;
  }
  /** Null stands for an error, which some servers give as a type of event and some as a field of their own. */
  const events: (string | null)[] = [];
  const parser = createParser({
    onEvent: ({ event, data }) => events.push(event === 'error' ? null : data),
    onError: ({ field }) => field === 'error' && events.push(null),
  });
  function* hearEvents(): Sliced<TurnFault | undefined> {
    for (const [index, data] of events.splice(0).entries()) {
      if (index % EVENTS_AT_ONCE === EVENTS_AT_ONCE - 1) yield;
      if (data === null) return { problem: `${who} reported an error` };
      // OpenAI's mark for the end of a stream is not JSON.
      const fault =
        data === '' ? undefined : yield* hear(data === '[DONE]' ? right(data) : yield* parseText(data, limits));
      if (fault || listener.hasAll) return fault;
    }
    return undefined;
  }

  const [decoder, whole] = [new TextDecoder(), new ByteQueue()];
  let held = 0;
  for await (const bytes of body as AsyncIterable<Buffer>) {
    if ((held += bytes.length) > limits.maxRequestBytes) {
      return { problem: `${who} sent more than ${limits.maxRequestBytes} bytes in one piece` };
    }
    if (isStream) parser.feed(decoder.decode(bytes, { stream: true }));
    else whole.push(bytes);
    if (events.length > 0) held = 0;
    const fault = await inSlices(hearEvents());
    if (fault || listener.hasAll) return fault;
  }
  if (isStream) return undefined;
  const bytes = await inSlices(wholeOf(whole.take()));
  return inSlices(hear(await inSlices(parseBytes(bytes, limits))));
}

/** Posts once, following no redirect, and reads an answer that is JSON or a stream of it. */
export async function post(line: Line, turn: TurnRequest, { who, url, bearer, body }: Post, listener: Listener) {
  const { limits } = line;
  const bytes = await inSlices(utf8Of(piecesOf(body)));
  // undici's own timeout begins anew with each interim reply, of which a server can send any number.
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(NO_FIRST_BYTE), limits.timeouts.connectMs + limits.timeouts.firstByteMs);
  const leave = () => ending.abort();
  turn.signal.addEventListener('abort', leave);
  try {
    turn.signal.throwIfAborted();
    const answer = await request(url, {
      dispatcher: line.dispatcher(turn.tenant),
      method: 'POST',
      headers: {
        ...turn.headers,
        'content-type': 'application/json',
        accept: 'text/event-stream, application/json',
        authorization: bearer && `Bearer ${bearer}`,
      },
      body: bytes,
      signal: ending.signal,
      headersTimeout: limits.timeouts.firstByteMs,
      bodyTimeout: limits.timeouts.idleMs,
    });
    clearTimeout(timer);
    if (answer.statusCode === 200) return await readAnswer(answer, who, limits, listener);
    answer.body.on('error', () => undefined).destroy();
    return faultOfStatus(who, answer.statusCode);
  } catch (error) {
    return faultOfDial(who, error === NO_FIRST_BYTE ? NO_FIRST_BYTE : line.failureOf(error, url.origin));
  } finally {
    clearTimeout(timer);
    turn.signal.removeEventListener('abort', leave);
  }
}
