import { isLeft } from 'fp-ts/lib/Either.js';
import { damage, type Damage, type Envelope } from '../history/envelope.js';
import type { LogEntry } from '../ports/event-store.js';
import type { IndexEntry } from '../ports/follower-store.js';
import type { SealedStore } from '../ports/sealed-store.js';
import { BOOKMARK_UNUSABLE, type Books } from './bookkeeper.js';
import { readBookmark, type Bookmark } from './bookmark.js';
import { isSignedBy, type Checkpoint } from './checkpoint.js';
import { IndexCheck } from './index-check.js';
import { EMPTY_LEDGER, Ledger, type Tally } from './ledger.js';
import { logPages } from './log-pages.js';
import { markOf, Marks } from './marks.js';
import { mixUp } from './start-checks.js';
import { ValueCheck } from './value-check.js';

export type Evidence = Pick<Books, 'eventStore' | 'followerStore' | 'keys'> & { readonly sealedStore: SealedStore };

export interface Inquiry {
  /** Checkpoints that were kept away from the store. */
  readonly witnesses?: readonly Checkpoint[];
  /** Told how many more events have been checked. */
  readonly checked?: (count: number) => void;
}

export interface Fault {
  /**
   * `event`: one that is there cannot be believed. `coverage`: those that are there hold, but are not all that there
   * were. `bookmark`: that may be so. `index`: only the index is wrong.
   */
  readonly kind: 'event' | 'coverage' | 'bookmark' | 'index';
  readonly detail: string;
}

export interface Verdict {
  /** The first one. */
  readonly fault: Fault | undefined;
  readonly events: number;
  /** Of the stored checkpoints, the last that held. */
  readonly heldTurn: number;
  readonly signed: Bookmark['signed'];
  /** Rekeys and accepted losses. What came before one of them was taken as it stood. */
  readonly caveats: readonly Envelope[];
}

const fault = (kind: Fault['kind'], found: Damage | undefined): Fault | undefined =>
  found && { kind, detail: found.detail };

/** One pass over the whole log, in memory that does not grow with it. */
class Verification {
  readonly ledger: Ledger;
  readonly marks: Marks;
  readonly index: IndexCheck;
  readonly caveats: Envelope[] = [];
  readonly #values: ValueCheck;
  #recent: Tally[] = [];

  constructor(
    private readonly evidence: Evidence,
    private readonly inquiry: Inquiry,
    booked: Tally | undefined,
  ) {
    const { keys, followerStore, sealedStore } = evidence;
    const given = (inquiry.witnesses ?? []).map(markOf);
    if (booked && booked.events > 0) given.unshift({ ...booked, name: 'the bookmark' });
    this.ledger = new Ledger(keys, EMPTY_LEDGER, booked?.events ?? Infinity);
    this.marks = new Marks(followerStore, keys, given);
    this.index = new IndexCheck(followerStore, booked?.events ?? 0);
    this.#values = new ValueCheck(sealedStore);
  }

  async run(): Promise<Fault | undefined> {
    const found = await this.#readOn();
    const unmet = found ? undefined : await this.marks.next();
    if (!unmet) return found;
    if ('type' in unmet) return fault('coverage', unmet);
    // A server that is running may have signed more since the log's end was read.
    return (
      (await this.#readOn()) ??
      (this.ledger.events < unmet.events ? fault('coverage', this.marks.broken(unmet, this.#recent)) : undefined)
    );
  }

  async #readOn(): Promise<Fault | undefined> {
    for await (const page of logPages(this.evidence.eventStore, this.ledger.position)) {
      const found = await this.#check(page);
      if (found) return found;
      this.inquiry.checked?.(page.length);
    }
    return undefined;
  }

  async #check(page: readonly LogEntry[]): Promise<Fault | undefined> {
    const { ledger } = this;
    const checkIndex = this.index.begin(ledger.events, page.length);
    const entries: IndexEntry[] = [];
    let bad: Damage | undefined;
    this.#recent = [];
    for (const entry of page) {
      const taken = ledger.take(entry);
      if (isLeft(taken)) {
        bad = damage(`${taken.left.detail}. It is number ${ledger.events + 1} in the log`);
        break;
      }
      const envelope = taken.right;
      this.#recent.push({ events: ledger.events, hash: ledger.hash, last: ledger.last });
      entries.push(ledger.entryOf(envelope));
      this.#values.note(envelope);
      if (envelope.type === 'KeysReplaced' || envelope.type === 'LossAccepted') this.caveats.push(envelope);
    }
    await checkIndex(entries);
    return (
      fault('coverage', await this.marks.check(this.#recent)) ?? fault('event', (await this.#values.check()) ?? bad)
    );
  }
}

/** Checks every event, the values that they refer to, the checkpoints and the index. It changes nothing. */
export async function verifyHistory(evidence: Evidence, inquiry: Inquiry = {}): Promise<Verdict> {
  const { followerStore, eventStore, keys } = evidence;
  const stranger = inquiry.witnesses?.find((checkpoint) => !isSignedBy(keys, checkpoint));
  const stored = await followerStore.bookmark();
  const bookmark = stored && readBookmark(keys, stored.text);
  const pass = new Verification(evidence, inquiry, bookmark?.ledger);

  const mistake = stranger
    ? `The checkpoint of ${stranger.at} that was given was not signed by this installation`
    : await mixUp(eventStore, keys.installationId, 0);
  let found = mistake === undefined ? await pass.run() : fault('event', damage(mistake));
  if (found?.kind === 'coverage')
    found = { ...found, detail: found.detail + (await pass.index.clue(pass.ledger.events)) };
  found ??= bookmark ? fault('index', pass.index.damage) : fault('bookmark', BOOKMARK_UNUSABLE);

  const { ledger, marks, caveats } = pass;
  return { fault: found, events: ledger.events, heldTurn: marks.heldTurn, signed: bookmark?.signed, caveats };
}
