import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { masked, type Address } from '../../domain/network/address.js';
import { Secret, type Sealed } from '../../domain/secret.js';
import type { Attempt } from '../effects.js';
import type { NewValue, SealedValues } from '../history/sealed-values.js';
import type { StoredValue } from '../ports/event-store.js';

export function openAddress(sealed: SealedValues, { url, query }: Address): Attempt<URL> {
  if (!query) return TE.right(new URL(url));
  return pipe(
    sealed.open(query),
    TE.map((search) => new URL(search.reveal(), url)),
  );
}

/** Marks a view if any of these went with a lost master key. */
export const reentryOf = (sealed: SealedValues, values: readonly (Sealed | undefined)[]) =>
  values.some((value) => value && sealed.isLost(value)) ? { needsReentry: true } : {};

/**
 * Seals what one change brings to one owner. A value that is stored already keeps its reference, which is how a
 * decision can tell that nothing changed without ever seeing a secret.
 */
export class NewValues {
  /** To be committed with the change's events. */
  readonly added: StoredValue[] = [];
  readonly #uncommitted = new Map<string, Secret>();

  constructor(
    protected readonly sealed: SealedValues,
    private readonly owner: string,
  ) {}

  address(url: URL, stored?: Address | null): Attempt<Address> {
    if (url.search === '') return TE.right({ url: masked(url) });
    return pipe(
      this.secret(new Secret(url.search), stored?.query),
      TE.map((query) => ({ url: masked(url), query })),
    );
  }

  secret(plain: Secret, stored?: Sealed, keep: 'sealed' | 'in the clear' = 'sealed'): Attempt<Sealed> {
    const add = () => {
      const { sealed, owner } = this;
      const reference = this.add(
        keep === 'sealed' ? sealed.seal(owner, plain) : sealed.inTheClear(owner, plain.reveal()),
      );
      this.#uncommitted.set(reference.id, plain);
      return reference;
    };
    if (!stored) return TE.fromIO(add);
    return pipe(
      this.holds(stored, (old) => old === plain.reveal()),
      TE.map((same) => (same ? stored : add())),
    );
  }

  /** Opens this change's own secrets too, which the store does not have yet. */
  open(reference: Sealed): Attempt<Secret> {
    const plain = this.#uncommitted.get(reference.id);
    return plain ? TE.right(plain) : this.sealed.open(reference);
  }

  /** A stored value that cannot be opened must not stand in the way of the one that replaces it. */
  protected holds(stored: Sealed, isSame: (old: string) => boolean): Attempt<boolean> {
    return pipe(
      this.sealed.open(stored),
      TE.map((old) => isSame(old.reveal())),
      TE.orElse((failure) => (failure.type === 'StoreUnavailable' ? TE.left(failure) : TE.right(false))),
    );
  }

  protected add({ reference, value }: NewValue): Sealed {
    this.added.push(value);
    return reference;
  }
}
