import { isLeft } from 'fp-ts/lib/Either.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import { damage, type Damage, type Envelope } from '../history/envelope.js';
import type { LogEntry } from '../ports/event-store.js';
import type { IndexEntry } from '../ports/follower-store.js';
import type { SealedStore } from '../ports/sealed-store.js';
import type { Books } from './bookkeeper.js';
import type { Checkpoint } from './checkpoint.js';
import { ConversationChains } from './conversation-chains.js';
import { IndexCheck } from './index-check.js';
import { EMPTY_LEDGER, Ledger, type LedgerState, type Tally } from './ledger.js';
import { logPages } from './log-pages.js';
import { markOf, Marks, type Mark } from './marks.js';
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
   * `event`: one that is there cannot be believed. `loss`: those that are there hold, but something is gone.
   * `bookmark`: that may be so. `books`: only what can be made again from the log is wrong.
   */
  readonly kind: 'event' | 'loss' | 'bookmark' | 'books';
  readonly detail: string;
}

export const fault = (kind: Fault['kind'], found: Damage | undefined): Fault | undefined =>
  found && { kind, detail: found.detail };

/** One pass over the whole log, in memory that does not grow with it. */
export class Verification {
  readonly ledger: Ledger;
  readonly marks: Marks;
  readonly index: IndexCheck;
  readonly values: ValueCheck;
  /** Rekeys and accepted losses. What came before one of them was taken as it stood. */
  readonly caveats: Envelope[] = [];
  /** Whether the bookmark's event is still at the bookmark's position. */
  isInPlace = true;
  readonly #chains: ConversationChains;
  #recent: Tally[] = [];

  constructor(
    private readonly evidence: Evidence,
    private readonly inquiry: Inquiry,
    private readonly booked: LedgerState,
    turn: number,
  ) {
    const { keys, followerStore, sealedStore } = evidence;
    const given: Mark[] = (inquiry.witnesses ?? []).map((each) => ({ ...markOf(each), keptFrom: each.at }));
    if (booked.events > 0) given.unshift({ ...booked, name: 'the bookmark' });
    this.ledger = new Ledger(keys, EMPTY_LEDGER);
    this.marks = new Marks(followerStore, keys, given, turn);
    this.index = new IndexCheck(followerStore, booked.indexed);
    this.#chains = new ConversationChains(evidence.eventStore);
    this.values = new ValueCheck(sealedStore);
  }

  /** Stops at the first fault that no later event could excuse. */
  async run(): Promise<Fault | undefined> {
    return (await this.#readToEnd()) ?? fault('loss', this.#chains.firstBreak);
  }

  async #readToEnd(): Promise<Fault | undefined> {
    const found = await this.#readOn();
    if (found || !(await this.marks.next())) return found;
    // A server that is running may have signed more since the log's end was read.
    const { furthest } = this.marks;
    return (await this.#readOn()) ?? fault('loss', await this.marks.check(this.#recent, furthest));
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
    const { ledger, booked } = this;
    const checkIndex = this.index.begin(
      ledger.indexed,
      page.filter(({ event }) => !isConversation(event.stream)).length,
    );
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
      if (isConversation(envelope.stream)) this.#chains.note(envelope, entry.event.hash);
      else entries.push(ledger.entryOf(envelope));
      this.values.note(envelope);
      if (ledger.events === booked.events)
        this.isInPlace = ledger.position === booked.position && ledger.before === booked.before;
      if (envelope.type === 'KeysReplaced' || envelope.type === 'LossAccepted') this.caveats.push(envelope);
      if (envelope.type === 'LossAccepted') await this.#chains.forgive();
    }
    await checkIndex(entries);
    await this.#chains.check();
    const loss = fault('loss', await this.marks.check(this.#recent));
    return loss ?? fault('event', (await this.values.check()) ?? bad);
  }
}
