import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import { noteNews } from '../conversation/news.js';
import { instantOf } from '../effects.js';
import { damage, type Damage } from '../history/envelope.js';
import type { ConversationNews } from '../ports/conversation-index.js';
import type { IndexEntry } from '../ports/follower-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { Services } from '../services.js';
import { readBookmark, writeBookmark, type Bookmark } from './bookmark.js';
import { signCheckpoint } from './checkpoint.js';
import { EMPTY_LEDGER, Ledger } from './ledger.js';
import { logPages } from './log-pages.js';

export type Books = Pick<Services, 'eventStore' | 'followerStore' | 'conversationIndex' | 'keys' | 'now' | 'log'>;

export const BOOKMARK_UNUSABLE = damage("The bookmark, which records the log's end, is missing or has been altered");

/** Conversations lie all over their index, so the more that one write takes, the fewer pages each one costs. */
const NEWS_AT_ONCE = 5000;

/** Reads the log into a ledger, and stores what follows from that: the indexes, the bookmark and checkpoints. */
export class Bookkeeper {
  #unindexed: IndexEntry[] = [];
  #news = new Map<string, ConversationNews>();
  #savedEvents: number;

  private constructor(
    private readonly books: Books,
    readonly ledger: Ledger,
    private turn: number,
    public signed?: Bookmark['signed'],
  ) {
    this.#savedEvents = signed ? ledger.events : -1;
  }

  /** Goes on from the stored bookmark. Only an empty log may have none. */
  static async resume(books: Books): Promise<Either<Damage, Bookkeeper>> {
    const { followerStore, eventStore, keys } = books;
    const stored = await followerStore.bookmark();
    if (!stored && (await eventStore.head()) !== undefined) return left(BOOKMARK_UNUSABLE);
    const bookmark = stored ? readBookmark(keys, stored.text) : { ledger: EMPTY_LEDGER };
    const turn = stored?.turn ?? 0;
    if (!bookmark || (await followerStore.checkpoints(turn, 1)).length > 0) return left(BOOKMARK_UNUSABLE);
    return right(new Bookkeeper(books, new Ledger(keys, bookmark.ledger), turn, bookmark.signed));
  }

  /** Starts again from the first event, and believes whatever the keys vouch for. `turn` is the last one used. */
  static anew(books: Books, turn: number): Bookkeeper {
    return new Bookkeeper(books, new Ledger(books.keys, EMPTY_LEDGER), turn);
  }

  /** Whether another node has gone on since. A bookmark that was set back is written over instead. */
  async isOvertaken(): Promise<boolean> {
    return ((await this.books.followerStore.bookmark())?.turn ?? 0) > this.turn;
  }

  /** Reads to the end of the log, or to its first bad event. It stores nothing. */
  async read(afterPage?: (entries: readonly IndexEntry[], events: number) => unknown): Promise<Damage | undefined> {
    const { ledger } = this;
    for await (const page of logPages(this.books.eventStore, ledger.position)) {
      for (const entry of page) {
        const taken = ledger.take(entry);
        if (isLeft(taken)) return taken.left;
        if (isConversation(entry.event.stream)) noteNews(this.#news, taken.right);
        else this.#unindexed.push(ledger.entryOf(taken.right));
      }
      await afterPage?.(this.#unindexed, page.length);
    }
    return undefined;
  }

  async index(): Promise<void> {
    await this.books.followerStore.index(this.#unindexed);
    this.#unindexed = [];
    if (this.#news.size >= NEWS_AT_ONCE) await this.#storeNews();
  }

  /** Stores what is new, with a checkpoint if one is wanted. After a rejection this bookkeeper is of no more use. */
  async save({ sign = false, alsoFor }: { sign?: boolean; alsoFor?: KeyRing } = {}): Promise<void> {
    const { followerStore, keys, now, log } = this.books;
    const { events } = this.ledger;
    const checkpoint =
      sign && events > (this.signed?.events ?? 0) ? signCheckpoint(keys, instantOf(now()), this.ledger) : undefined;
    if (events === this.#savedEvents && checkpoint === undefined && !alsoFor) return;

    await this.index();
    await this.#storeNews();
    const signed = checkpoint === undefined ? this.signed : { checkpoint, events };
    const text = writeBookmark({ ledger: this.ledger.state, signed }, alsoFor ? [keys, alsoFor] : [keys]);
    const outcome = await followerStore.advance({ turn: this.turn + 1, text }, checkpoint);
    if (outcome === 'conflict') throw new Error('Another process has moved the bookmark');
    [this.turn, this.signed, this.#savedEvents] = [this.turn + 1, signed, events];
    if (checkpoint !== undefined) log.info({ checkpoint }, 'Signed a checkpoint');
  }

  async #storeNews(): Promise<void> {
    await this.books.conversationIndex.apply([...this.#news.values()]);
    this.#news = new Map();
  }
}
