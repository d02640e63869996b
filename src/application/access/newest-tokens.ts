import * as TE from 'fp-ts/lib/TaskEither.js';
import type { IdentityId } from '../../domain/names.js';
import type { SealedSlots } from '../credentials/sealed-slots.js';
import type { Attempt } from '../effects.js';

/** When the newest token that each identity has shown was issued. A token that changes nothing leaves no event to say so. */
export class NewestTokens {
  readonly #issuedAt = new Map<IdentityId, number>();

  /** With `slots`, what one node has seen counts on the others too. */
  constructor(private readonly slots?: SealedSlots<number>) {}

  of(id: IdentityId): number {
    return this.#issuedAt.get(id) ?? 0;
  }

  note(id: IdentityId, issuedAt: number): Attempt<unknown> {
    const { slots } = this;
    const raise = (time = 0) => this.#issuedAt.set(id, Math.max(this.of(id), time));
    raise(issuedAt);
    if (!slots) return TE.right(undefined);
    return TE.flatMap(slots.read(`newest-token-${id}`), (slot) => {
      raise(slot.content);
      if (issuedAt <= (slot.content ?? 0)) return TE.right(undefined);
      return TE.flatMap(slots.swap(slot, issuedAt), (swapped) =>
        swapped ? TE.right(undefined) : this.note(id, issuedAt),
      );
    });
  }
}
