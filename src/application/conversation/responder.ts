import type { Failure } from '../../domain/failure.js';
import { errorEventOf } from '../api/error-bodies.js';
import type { ReplySink } from '../call/conduit.js';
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
  /** Resolves when the caller can take more, if it cannot now. */
  full: Promise<void> | undefined;

  #resume: (() => void) | undefined;
  #isStream = false;
  #isInResult = false;
  #unsent = '';
  #wroteAt = 0;

  constructor(
    private readonly services: Pick<Services, 'now' | 'limits'>,
    private readonly sink: ReplySink,
    private readonly trace: OpenTrace,
  ) {}

  /** From now on each result is an event of a stream. */
  stream(): void {
    this.#isStream = true;
  }

  /** Adds to the JSON of a result. */
  write(json: string): void {
    if (!this.#isInResult)
      this.#unsent += `${this.#isStream ? 'data: ' : ''}{"jsonrpc":"2.0","id":${this.rpcId},"result":`;
    this.#isInResult = true;
    if ((this.#unsent += json).length > SMALL_BYTES) this.#send();
  }

  endResult(): void {
    this.#unsent += this.#isStream ? '}\n\n' : '}';
    this.#isInResult = false;
    if (this.#isStream) this.#send();
  }

  async end(): Promise<void> {
    if (this.full) await this.full;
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
    if (this.#isStream && this.trace.status !== 0 && !this.#isInResult && failure.type !== 'CallerLeft') {
      this.sink.chunk(Buffer.from(errorEventOf(failure, this.trace.traceId, this.rpcId)));
    }
    this.isOver = true;
    noteFailure(this.trace, failure);
    this.drain();
    this.sink.fail(failure, this.rpcId);
  }

  drain(): void {
    this.#wroteAt = this.services.now();
    this.full = undefined;
    this.#resume?.();
  }

  tick(now: number): void {
    if (this.full) {
      if (now - this.#wroteAt > this.services.limits.timeouts.idleMs)
        this.fail({ type: 'CallerTooSlow', doing: 'reading the reply' });
    } else if (this.#isStream && this.trace.status !== 0 && !this.#isInResult && now - this.#wroteAt > PING_MS) {
      this.#unsent = ':\n\n';
      this.#send();
    }
  }

  #send(): void {
    const bytes = Buffer.from(this.#unsent);
    this.#unsent = '';
    if (this.isOver) return;
    if (this.trace.status === 0) this.sink.head((this.trace.status = 200), [...(this.#isStream ? STREAM : JSON_TYPE)]);
    this.trace.replyBytes += bytes.length;
    if (!this.full) this.#wroteAt = this.services.now();
    if (!this.sink.chunk(bytes)) this.full ??= new Promise((resolve) => (this.#resume = resolve));
  }
}
