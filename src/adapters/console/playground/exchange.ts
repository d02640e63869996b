import { isUnderWay, type Ids, type Part } from '../../../domain/a2a/model.js';
import { readResult, type Result } from '../../../domain/a2a/read-result.js';
import { rpcRequest, WRITERS, type Verb } from '../../../domain/a2a/write-wire.js';
import { isObject } from '../../../domain/json/object.js';
import { fetchAgent } from '../api/client.js';
import { documentsIn, errorIn, incomplete, jsonIn, type Endpoint } from './agent-client.js';
import { isComplete, threadAfter, withResult, type Turn } from './turn.js';

const POLL_MS = 1000;
/** How long an agent that has finished gets to close its stream. Leaving at once would be traced as a lost caller. */
const CLOSE_MS = 1000;
const MOST_FRAMES = 500;

/** A page that came over plain http has no `randomUUID`. */
const randomHex = (bytes: number): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join('');

export interface Question {
  readonly url: string;
  readonly endpoint: Endpoint;
  readonly streams: boolean;
  readonly parts: readonly Part[];
  readonly earlier: readonly Turn[];
}

/** The requests of one turn, which share a trace. It tells `onChange` how the turn stands. */
export class Exchange {
  #turn: Turn;
  readonly #began = performance.now();
  readonly #leave = new AbortController();

  constructor(
    private readonly question: Question,
    private readonly onChange: (turn: Turn) => void,
  ) {
    const { endpoint, parts } = question;
    this.#turn = { traceId: randomHex(16), version: endpoint.version, asked: parts, passages: [], frames: [] };
  }

  async run(): Promise<void> {
    const { endpoint, parts, earlier, streams } = this.question;
    const thread = threadAfter(earlier);
    const params = WRITERS[endpoint.version].send({ messageId: randomHex(16), role: 'user', parts }, thread);
    try {
      await (streams ? this.#stream(params, thread) : this.#sendAndWait(params));
      if (!isComplete(this.#turn)) throw incomplete('ended');
    } catch (error) {
      if (!this.#leave.signal.aborted) this.#change({ error: error as Error });
    }
    this.#leave.abort();
    this.#change({ ms: performance.now() - this.#began });
  }

  /** It stops waiting also if the agent will not cancel. */
  async cancel(): Promise<void> {
    const { taskId: id } = this.#turn;
    try {
      for await (const result of this.#request('cancel', { id })) this.#add(result);
    } catch (error) {
      this.#change({ error: error as Error });
    }
    setTimeout(() => this.leave(), CLOSE_MS);
  }

  leave(): void {
    this.#leave.abort();
  }

  async #stream(params: object, thread: Ids): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A continued task opens its stream as it stood before. That is news only if it is all.
    let [isFirst, opening]: [boolean, Result?] = [true];
    for await (const result of this.#request('stream', params, this.#leave.signal)) {
      opening = isFirst && thread.taskId !== undefined && result.kind === 'task' ? result : undefined;
      isFirst = false;
      this.#add(opening ? { ...opening, state: 'working' } : result);
      clearTimeout(timer);
      if (isComplete(this.#turn)) timer = setTimeout(() => this.leave(), CLOSE_MS);
    }
    if (opening) this.#add(opening);
  }

  async #sendAndWait(params: object): Promise<void> {
    const { signal } = this.#leave;
    for await (const result of this.#request('send', params, signal)) this.#add(result);
    while (this.#turn.taskId !== undefined && isUnderWay(this.#turn.state)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      for await (const result of this.#request('get', { id: this.#turn.taskId }, signal)) this.#add(result);
    }
  }

  async *#request(verb: Verb, params: object, signal?: AbortSignal): AsyncGenerator<Result> {
    signal?.throwIfAborted();
    const { url, endpoint } = this.question;
    const request = rpcRequest(endpoint, verb, params);
    const body = JSON.stringify(request);
    this.#record(request.method, body, true);
    const headers = {
      'content-type': 'application/json',
      accept: verb === 'stream' ? 'text/event-stream' : 'application/json',
      'a2a-version': endpoint.version,
      traceparent: `00-${this.#turn.traceId}-${randomHex(8)}-01`,
    };
    const response = await fetchAgent(url, { method: 'POST', headers, body, signal });
    for await (const text of documentsIn(response)) {
      const reply = jsonIn(text);
      const result = isObject(reply) && isObject(reply.result) ? readResult(reply.result) : undefined;
      this.#record(result ? [result.kind, result.state].filter(Boolean).join(' · ') : 'error', text, false);
      if (!result) throw errorIn(reply) ?? new Error(`The reply (status ${response.status}) is not an A2A result.`);
      yield result;
    }
  }

  #record(label: string, text: string, isSent: boolean): void {
    const { frames } = this.#turn;
    const frame = {
      serial: (frames.at(-1)?.serial ?? 0) + 1,
      label,
      text,
      isSent,
      ms: performance.now() - this.#began,
    };
    // Of a long stream, the request and the end are what someone looks for.
    this.#change({ frames: [...(frames.length < MOST_FRAMES ? frames : frames.toSpliced(1, 1)), frame] });
  }

  #add(result: Result): void {
    this.#change(withResult(this.#turn, result, this.question.earlier));
  }

  #change(changes: Partial<Turn>): void {
    this.#turn = { ...this.#turn, ...changes };
    this.onChange(this.#turn);
  }
}
