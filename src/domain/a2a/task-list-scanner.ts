import type { Buffer } from 'node:buffer';
import { ByteQueue } from '../byte-queue.js';
import type { JsonFault, JsonWatcher } from '../json/cursor.js';
import type { JsonKind } from '../json/positions.js';
import { JsonScanner } from '../json/scanner.js';
import type { JsonLimits } from '../limits.js';
import type { NamedId } from './ownership.js';
import { ReplyIds } from './reply-ids.js';
import { LIST_REPLY, type ReplyTag } from './reply-positions.js';

/** A task that names more ids than this counts as too large, since all of them are looked up at once. */
const MAX_NAMES = 10_000;

export interface ListedTask {
  readonly id: string;
  /** Every id that the task names, its own included. */
  readonly names: readonly NamedId[];
  /** The task as the agent wrote it; undefined if that was too much to keep. */
  readonly bytes: readonly Buffer[] | undefined;
}

/** Cuts one page of an agent's task listing into its tasks, keeping one at a time. */
export class TaskListScanner implements JsonWatcher<ReplyTag> {
  nextPageToken = '';
  /** The reply's `error` member, as the agent wrote it. */
  error: readonly Buffer[] | undefined;
  isSound = true;

  readonly #scanner: JsonScanner<ReplyTag>;
  #hasListing = false;
  #complete: ListedTask[] = [];
  #chunk: Buffer | undefined;
  #cut: { readonly ids: ReplyIds; bytes: ByteQueue | undefined; from: number } | undefined;

  constructor(
    private readonly limits: JsonLimits,
    private readonly maxTaskBytes: number,
  ) {
    this.#scanner = new JsonScanner(LIST_REPLY, this, { ...limits, maxJsonValues: Infinity, maxJsonDepth: 4096 });
  }

  get heldBytes(): number {
    return this.#cut?.bytes?.length ?? 0;
  }

  /** Returns the tasks that ended in this chunk. */
  write(chunk: Buffer): readonly ListedTask[] {
    this.#chunk = chunk;
    this.#complete = [];
    this.#scanner.write(chunk);
    this.#keepUpTo(chunk.length);
    return this.#complete;
  }

  end(): void {
    this.#scanner.end();
    this.isSound &&= this.#hasListing || this.error !== undefined;
  }

  open(tag: ReplyTag, at: number): void {
    this.#hasListing ||= tag === 'listing';
    if (tag !== 'listed task' && tag !== 'error') return;
    this.#cut = { ids: new ReplyIds(this.limits, false), bytes: new ByteQueue(), from: at };
  }

  scalar(tag: ReplyTag, kind: JsonKind, text: string | undefined): void {
    const cut = this.#cut;
    if (tag === 'page token' && kind !== 'null') {
      this.isSound &&= text !== undefined;
      this.nextPageToken = text ?? '';
    } else if (cut && (cut.bytes || (tag === 'task' && cut.ids.taskId === undefined))) {
      cut.ids.scalar(tag, kind, text);
    }
  }

  close(tag: ReplyTag, at: number): void {
    const cut = this.#cut;
    if (!cut || (tag !== 'listed task' && tag !== 'error')) return;
    this.#keepUpTo(at);
    this.#cut = undefined;
    const { ids } = cut;
    const bytes = cut.bytes?.take();
    if (tag === 'error') {
      this.error = bytes;
      this.isSound &&= bytes !== undefined;
    } else if (ids.taskId !== undefined && !ids.overlong) {
      const names = [...new Map(ids.take()?.map((named) => [named.kind + named.id, named])).values()];
      const own: NamedId = { kind: 'task', id: ids.taskId, claim: false };
      this.#complete.push(
        names.length > MAX_NAMES ? { id: own.id, names: [own], bytes: undefined } : { id: own.id, names, bytes },
      );
    }
  }

  /** The tasks go into a reply of our own making, so here the grammar matters. */
  fault(fault: JsonFault): void {
    const isMisshapen = fault.kind === 'wrong type' && (fault.field === 'result' || fault.field === 'tasks');
    if (fault.kind === 'syntax' || isMisshapen) this.isSound = false;
  }

  #keepUpTo(end: number): void {
    const cut = this.#cut;
    if (!cut?.bytes || !this.#chunk) return;
    cut.bytes.push(this.#chunk.subarray(cut.from, end));
    cut.from = 0;
    if (cut.bytes.length > this.maxTaskBytes) cut.bytes = undefined;
  }
}
