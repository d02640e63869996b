import { EventStream, WholeBody, type Framing } from '../../domain/a2a/framing.js';
import type { Method } from '../../domain/a2a/methods.js';
import type { ReplyIds } from '../../domain/a2a/reply-ids.js';
import { OTHER_REPLY, TASK_REPLY, type ReplyTag } from '../../domain/a2a/reply-positions.js';
import { ByteQueue, sizeOf } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import { JsonScanner } from '../../domain/json/scanner.js';
import type { HeaderMap } from '../ports/upstream.js';
import { replyWith, type BodyReader, type Conduit } from './conduit.js';
import { headerOf, headersForCaller } from './headers.js';

/** A reply or event is held back up to this size, so that it can still be refused whole. */
const MAX_HELD_BYTES = 1024 * 1024;
/** A stream's head waits this long for the first event, which may turn the answer into a refusal. */
const HEAD_WAIT_MS = 200;
const JOIN_BELOW_BYTES = 64 * 1024;

const OVERLONG: Failure = { type: 'ReplyUnusable', problem: 'it names an id that is over the size limit' };
const CUT_SHORT: Failure = { type: 'ReplyBrokeOff', detail: 'The connection closed in the middle of the JSON' };

/** Passes a reply on byte for byte, each part only once the ids that it names are checked and their owner is stored. */
export class OwnedReply implements BodyReader {
  readonly #scanner: JsonScanner<ReplyTag>;
  readonly #framing: Framing;
  readonly #isStream: boolean;
  /** May go as soon as the ids found so far are settled. */
  readonly #ready = new ByteQueue();
  /** Belongs to an event or body that is not complete. */
  readonly #partial = new ByteQueue();
  #isSpilling = false;
  #isBusy = false;
  #hasBegun = false;
  #ending: 'complete' | Failure | undefined;
  #headTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly conduit: Conduit,
    private readonly status: number,
    private readonly headers: HeaderMap,
    { kind }: Method,
    private readonly ids: ReplyIds,
  ) {
    const scanner = new JsonScanner(kind === 'work' || kind === 'task' ? TASK_REPLY : OTHER_REPLY, ids, conduit.limits);
    this.#scanner = scanner;
    this.#isStream = /^text\/event-stream/i.test(headerOf(headers, 'content-type') ?? '');
    this.#framing = this.#isStream ? new EventStream(scanner) : new WholeBody(scanner);
    if (this.#isStream) this.#headTimer = setTimeout(() => conduit.guard(() => this.#begin()), HEAD_WAIT_MS);
  }

  chunk(bytes: Buffer): void {
    const boundary = this.#framing.write(bytes);
    if (boundary > 0) {
      this.#release();
      this.#ready.push(boundary === bytes.length ? bytes : bytes.subarray(0, boundary));
      this.#isSpilling = false;
    }
    if (boundary < bytes.length) this.#partial.push(boundary === 0 ? bytes : bytes.subarray(boundary));
    this.#isSpilling ||= this.#partial.length > MAX_HELD_BYTES;
    if (this.#isSpilling) this.#release();

    if (this.#ready.length > MAX_HELD_BYTES) this.conduit.holdBack(true);
    if (this.#ready.length === 0 || this.#isBusy) return;
    // What arrives in one turn of the event loop leaves in one write, at the end of that turn.
    this.#isBusy = true;
    setImmediate(() => this.conduit.guard(() => this.#pass()));
  }

  end(): void {
    // A reply with neither a length nor chunks ends when its connection does, so only its JSON shows if that was early.
    const { headers } = this;
    if (this.#scanner.isUnfinished && !headers['content-length'] && !headers['transfer-encoding']) {
      return this.#finish(CUT_SHORT);
    }
    this.#release();
    this.#finish('complete');
  }

  fail(failure: Failure): void {
    this.#finish(failure);
  }

  #finish(ending: 'complete' | Failure): void {
    this.#ending = ending;
    if (!this.#isBusy) this.#pass();
  }

  #release(): void {
    if (this.#partial.length > 0) for (const chunk of this.#partial.take()) this.#ready.push(chunk);
  }

  #pass(): void {
    const { conduit, ids } = this;
    const [chunks, ending, endsEvent] = [this.#ready.take(), this.#ending, this.#isStream && !this.#isSpilling];
    conduit.note(ids);
    if (ids.overlong && !conduit.tolerates(OVERLONG)) return;

    const named = ids.take();
    if (!named) return this.#write(chunks, endsEvent, ending);
    this.#isBusy = true;
    conduit.settle(named, (standings) => {
      if (standings.includes('theirs') && !conduit.tolerates({ type: 'ReplyNamesOthersTask' })) return;
      this.#write(chunks, endsEvent, ending);
    });
  }

  #write(chunks: Buffer[], endsEvent: boolean, ending: 'complete' | Failure | undefined): void {
    const { conduit } = this;
    if (ending === 'complete' && !this.#hasBegun && !this.#isStream) {
      return replyWith(conduit, this.status, headersForCaller(this.headers), chunks);
    }
    if (chunks.length > 0 || ending === 'complete') this.#begin();
    const isSmall = chunks.length > 1 && sizeOf(chunks) <= JOIN_BELOW_BYTES;
    for (const chunk of isSmall ? [Buffer.concat(chunks)] : chunks) conduit.chunk(chunk, endsEvent);

    this.#isBusy = false;
    if (ending === 'complete') conduit.end();
    else if (ending) conduit.fail(ending);
    else if (this.#ready.length > 0 || this.#ending) this.#pass();
    else conduit.holdBack(false);
  }

  #begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    clearTimeout(this.#headTimer);
    this.#headTimer = undefined;

    const headers = headersForCaller(this.headers);
    const length = headerOf(this.headers, 'content-length');
    if (this.#isStream) headers.push('x-accel-buffering', 'no');
    else if (length !== undefined) headers.push('content-length', length);
    this.conduit.head(this.status, headers);
    if (this.#isStream) this.conduit.chunk(Buffer.alloc(0), true);
  }
}
