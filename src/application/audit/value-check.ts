import { batchesOf } from '../../domain/batches.js';
import { isConversation } from '../../domain/conversation/conversation.js';
import { isSealed, type Sealed } from '../../domain/secret.js';
import { sha256 } from '../effects.js';
import { damaged, type Damage, type Envelope, type Link } from '../history/envelope.js';
import type { SealedStore } from '../ports/sealed-store.js';

/** Only a message states its size. Any other value can be as large as a card, though few come near. */
const USUAL_SIZE = 16_384;

/** Holds the values beside the log against the hashes in the events that refer to them. */
export class ValueCheck {
  /** Cards are never erased, so one that is not there has been lost. */
  readonly missing = new Map<string, Damage>();
  #wanted: (readonly [Sealed, Link, size: number])[] = [];

  constructor(private readonly store: SealedStore) {}

  note(envelope: Envelope, within: unknown = envelope.data, size = USUAL_SIZE): void {
    if (typeof within !== 'object' || within === null) return;
    if (isSealed(within)) return void this.#wanted.push([within, envelope, size]);
    const stated = 'size' in within && typeof within.size === 'number' ? within.size : size;
    for (const part of Object.values(within)) this.note(envelope, part, stated);
  }

  /** A secret that is not there may have been erased with its owner. */
  async check(): Promise<Damage | undefined> {
    const wanted = this.#wanted;
    this.#wanted = [];
    for (const some of batchesOf(wanted, ([, , size]) => size)) {
      const found = await this.store.read(some.map(([{ id }]) => id));
      const hashes = new Map(found.map(({ id, bytes }) => [id, sha256(bytes)]));
      for (const [{ id, hash, keyId }, link] of some) {
        const what = `refers to a ${keyId === null ? 'card' : isConversation(link.stream) ? 'message' : 'secret'} that`;
        if (!hashes.has(id) && keyId === null) this.missing.set(id, damaged(link, `${what} is missing`));
        if ((hashes.get(id) ?? hash) !== hash) return damaged(link, `${what} has been altered or swapped`);
      }
    }
    return undefined;
  }
}
