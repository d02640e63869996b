import type { Failure } from '../../domain/failure.js';
import { errorEventOf } from '../api/error-bodies.js';
import type { ReplySink } from '../call/conduit.js';
import { makeWay } from '../in-slices.js';
import type { Services } from '../services.js';
import { noteFailure, type OpenTrace } from '../traces/new-trace.js';

/** A reply up to this size is sent in one piece, and is not waited for. */
const SMALL_BYTES = 64 * 1024;
/** Proxies close a connection that is silent for long, as one is while a tool works. */
const PING_MS = 15_000;

const JSON_TYPE = ['content-type', 'application/json'];
const STREAM = ['content-type', 'text/event-stream', 'cache-control', 'no-store', 'x-accel-buffering', 'no'];

const inBand = (failure: Failure): Failure =>
  failure.type === 'NotJson' || failure.type === 'InvalidRequest' || failure.type === 'InvalidParams'
    ? { ...failure, isInBand: true }
    : failure;

/** Writes JSON-RPC results to a caller, at the caller's pace. After the reply has ended, nothing here has effect. */
export class Responder {
  isOver = false;
  /** The request's id, as JSON. */
  rpcId = 'null';
  #drained: Promise<void> | undefined;

  #resume: (() => void) | undefined;
  #isStream = false;
  #isInResult = false;
  #unsent = '';
  #wroteAt = 0;
  /** What waits behind a long piece of JSON, that one included. */
  readonly #backlog: Iterable<string>[] = [];
  #working: Promise<void> | undefined;

  constructor(
    private readonly services: Pick<Services, 'limits'>,
    private readonly sink: ReplySink,
    private readonly trace: OpenTrace,
  ) {}

  /** Resolves when the caller can take more, if it cannot now. It rejects only for a bug. */
  get full(): Promise<void> | undefined {
    return this.#working ?? this.#drained;
  }

  /** From now on each result is an event of a stream. */
  stream(): void {
    this.#isStream = true;
  }

  /** Adds to the JSON of a result. Pieces are taken one at a time, as the caller reads. */
  write(json: string | Iterable<string>): void {
    if (!this.#isInResult) this.#add(`${this.#isStream ? 'data: ' : ''}{"jsonrpc":"2.0","id":${this.rpcId},"result":`);
    this.#isInResult = true;
    this.#add(json);
  }

  endResult(): void {
    this.#isInResult = false;
    this.#add(this.#isStream ? '}\n\n' : '}');
    if (this.#isStream && !this.#working) this.#send();
  }

  async end(): Promise<void> {
    while (this.full) await this.full;
    if (this.isOver) return;
    const last = Buffer.from(this.#unsent);
    if (this.trace.status === 0)
      this.sink.head((this.trace.status = 200), [...JSON_TYPE, 'content-length', String(last.length)]);
    this.trace.replyBytes += last.length;
    this.isOver = true;
    this.sink.end(last);
  }

  fail(cause: Failure): void {
    if (this.isOver) return;
    const failure = inBand(cause);
    // A stream that the gateway ends is told why.
    if (this.#isBetweenEvents && failure.type !== 'CallerLeft') {
      this.sink.chunk(Buffer.from(errorEventOf(failure, this.trace.traceId, this.rpcId)));
    }
    this.isOver = true;
    noteFailure(this.trace, failure);
    this.drain();
    this.sink.fail(failure, this.rpcId);
  }

  drain(): void {
    this.#wroteAt = performance.now();
    this.#drained = undefined;
    this.#resume?.();
  }

  tick(now: number): void {
    if (this.#drained) {
      if (now - this.#wroteAt > this.services.limits.timeouts.idleMs)
        this.fail({ type: 'CallerTooSlow', doing: 'reading the reply' });
    } else if (this.#isBetweenEvents && now - this.#wroteAt > PING_MS) {
      this.#unsent = ':\n\n';
      this.#send();
    }
  }

  get #isBetweenEvents(): boolean {
    return this.#isStream && this.trace.status !== 0 && !this.#isInResult && !this.#working;
  }

  #add(json: string | Iterable<string>): void {
    if (typeof json === 'string' && !this.#working) {
      if ((this.#unsent += json).length > SMALL_BYTES) this.#send();
      return;
    }
    this.#backlog.push(typeof json === 'string' ? [json] : json);
    // Whoever ends the reply waits for this, and so hears of a bug in it.
    void (this.#working ??= this.#workOff()).catch(() => undefined);
  }

  async #workOff(): Promise<void> {
    await this.#drained;
    for (let pieces = this.#backlog.shift(); pieces; pieces = this.#backlog.shift()) {
      for (const piece of pieces) {
        if (this.isOver) break;
        if ((this.#unsent += piece).length <= SMALL_BYTES) continue;
        this.#send();
        await this.#drained;
        await makeWay();
      }
    }
    this.#working = undefined;
    if (this.#isStream && !this.#isInResult) this.#send();
  }

  #send(): void {
    const bytes = Buffer.from(this.#unsent);
    this.#unsent = '';
    if (this.isOver || bytes.length === 0) return;
    if (this.trace.status === 0) this.sink.head((this.trace.status = 200), [...(this.#isStream ? STREAM : JSON_TYPE)]);
    this.trace.replyBytes += bytes.length;
    if (!this.#drained) this.#wroteAt = performance.now();
    if (!this.sink.chunk(bytes)) this.#drained ??= new Promise((resolve) => (this.#resume = resolve));
  }
}
