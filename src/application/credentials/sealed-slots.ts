import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { fail, fromStore, type Attempt } from '../effects.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { SealedStore } from '../ports/sealed-store.js';

const MAX_CONFLICTS = 5;

/** A slot as it was read. */
export interface Slot<A> {
  readonly name: string;
  readonly bytes: Uint8Array | undefined;
  /** Undefined if the slot is missing or emptied, or no longer opens. */
  readonly content: A | undefined;
}

/** Secrets that are replaced instead of recorded, each sealed and bound to its slot's name. */
export class SealedSlots<A> {
  constructor(
    private readonly store: SealedStore,
    private readonly keys: KeyRing,
  ) {}

  read(name: string): Attempt<Slot<A>> {
    return pipe(
      fromStore(() => this.store.readSlot(name)),
      TE.map((bytes) => {
        // Only `swap` can have sealed this, from an A or null.
        const content = JSON.parse((bytes && this.keys.open(bytes, name)) ?? 'null') as A | null;
        return { name, bytes, content: content ?? undefined };
      }),
    );
  }

  /** Says whether the slot was still as it was read. Null empties it. */
  swap({ name, bytes }: Slot<A>, next: A | null): Attempt<boolean> {
    const sealed = this.keys.seal(JSON.stringify(next), name);
    return fromStore(async () => (await this.store.swapSlot(name, bytes, sealed)) === 'swapped');
  }

  replace(name: string, next: A, triesLeft = MAX_CONFLICTS): Attempt<void> {
    if (triesLeft === 0) return fail({ type: 'ChangedMeanwhile' });
    return pipe(
      this.read(name),
      TE.flatMap((slot) => this.swap(slot, next)),
      TE.flatMap((swapped) => (swapped ? TE.right(undefined) : this.replace(name, next, triesLeft - 1))),
    );
  }
}
