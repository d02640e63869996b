import { LRUCache } from 'lru-cache';
import { damaged, type Damage, type Envelope } from '../history/envelope.js';
import type { EventStore } from '../ports/event-store.js';

const RECENT_STREAMS = 20_000;

/** Checks that each event of a conversation follows the one before it, without keeping every conversation's end. */
export class ConversationChains {
  /** A conversation with a broken link cannot be loaded, and the others are unharmed. */
  firstBreak: Damage | undefined;
  readonly #ends = new LRUCache<string, string>({ max: RECENT_STREAMS });
  #unchecked: Envelope[] = [];

  constructor(private readonly store: EventStore) {}

  note(envelope: Envelope, hash: string): void {
    const end = this.#ends.get(envelope.stream);
    if (end !== undefined) this.#compare(envelope, end);
    else if (envelope.previous !== null) this.#unchecked.push(envelope);
    this.#ends.set(envelope.stream, hash);
  }

  /** Looks up the events before those whose conversation had been quiet for long. */
  async check(): Promise<void> {
    const lookUp = async (envelope: Envelope) => {
      let before: string | undefined;
      for await (const { hash } of this.store.readStream(envelope.stream, envelope.revision - 2, 1)) before = hash;
      this.#compare(envelope, before);
    };
    await Promise.all(this.#unchecked.splice(0).map(lookUp));
  }

  /** For a loss that an operator has accepted. */
  async forgive(): Promise<void> {
    await this.check();
    this.firstBreak = undefined;
  }

  #compare(envelope: Envelope, before: string | undefined): void {
    if (envelope.previous !== before) this.firstBreak ??= damaged(envelope, 'does not follow the event before it');
  }
}
