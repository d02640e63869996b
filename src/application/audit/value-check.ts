import { isSealed, type Sealed } from '../../domain/secret.js';
import { sha256 } from '../effects.js';
import { damaged, type Damage, type Envelope, type Link } from '../history/envelope.js';
import type { SealedStore } from '../ports/sealed-store.js';

/** A value can be as large as a card. */
const VALUES_AT_ONCE = 64;

/** Holds the values beside the log against the hashes in the events that refer to them. */
export class ValueCheck {
  /** Cards are never erased, so one that is not there has been lost. */
  readonly missing = new Map<string, Damage>();
  #wanted: (readonly [Sealed, Link])[] = [];

  constructor(private readonly store: SealedStore) {}

  note(envelope: Envelope, within: unknown = envelope.data): void {
    if (typeof within !== 'object' || within === null) return;
    if (isSealed(within)) this.#wanted.push([within, envelope]);
    else for (const part of Object.values(within)) this.note(envelope, part);
  }

  /** A secret that is not there may have been erased with its owner. */
  async check(): Promise<Damage | undefined> {
    const wanted = this.#wanted;
    this.#wanted = [];
    for (let from = 0; from < wanted.length; from += VALUES_AT_ONCE) {
      const some = wanted.slice(from, from + VALUES_AT_ONCE);
      const found = await this.store.read(some.map(([{ id }]) => id));
      const hashes = new Map(found.map(({ id, bytes }) => [id, sha256(bytes)]));
      for (const [{ id, hash, keyId }, link] of some) {
        const what = `refers to a ${keyId === null ? 'card' : 'secret'} that`;
        if (!hashes.has(id) && keyId === null) this.missing.set(id, damaged(link, `${what} is missing`));
        if ((hashes.get(id) ?? hash) !== hash) return damaged(link, `${what} has been altered or swapped`);
      }
    }
    return undefined;
  }
}
