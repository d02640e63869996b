import { isDeepStrictEqual } from 'node:util';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { withQueriesMasked, type AgentCard } from '../../domain/a2a/card.js';
import type { AgentId } from '../../domain/names.js';
import { masked, type Address } from '../../domain/network/address.js';
import { headerNamed, type Header, type HeaderInput } from '../../domain/remote-agent/headers.js';
import type { StoredCard } from '../../domain/remote-agent/remote-agent.js';
import { Secret, type Sealed } from '../../domain/secret.js';
import type { Attempt } from '../effects.js';
import type { NewValue, SealedValues } from '../history/sealed-values.js';
import type { StoredValue } from '../ports/event-store.js';
import type { HeaderList } from '../ports/upstream.js';

/** An agent's secrets go when it is removed. Its cards stay, since they are part of its history. */
export const secretsOf = (id: AgentId): string => `agent-secrets-${id}`;
const cardsOf = (id: AgentId): string => `agent-cards-${id}`;

export function openAddress(sealed: SealedValues, { url, query }: Address): Attempt<URL> {
  if (!query) return TE.right(new URL(url));
  return pipe(
    sealed.open(query),
    TE.map((search) => new URL(search.reveal(), url)),
  );
}

export const openHeaders = (sealed: SealedValues, headers: readonly Header[]): Attempt<HeaderList> =>
  pipe(
    headers,
    TE.traverseArray(({ name, value }) =>
      pipe(
        sealed.open(value),
        TE.map((secret) => [name, secret.reveal()]),
      ),
    ),
    TE.map((pairs) => pairs.flat()),
  );

/**
 * Seals what one change brings to an agent. A value that is stored already keeps its reference, which is how a
 * decision can tell that nothing changed without ever seeing a secret.
 */
export class AgentValues {
  /** To be committed with the change's events. */
  readonly added: StoredValue[] = [];

  constructor(
    private readonly sealed: SealedValues,
    private readonly id: AgentId,
  ) {}

  address(url: URL, stored?: Address | null): Attempt<Address> {
    if (url.search === '') return TE.right({ url: masked(url) });
    return pipe(
      this.#secret(new Secret(url.search), stored?.query),
      TE.map((query) => ({ url: masked(url), query })),
    );
  }

  headers(given: readonly HeaderInput<Secret>[], stored: readonly Header[]): Attempt<readonly HeaderInput<Sealed>[]> {
    return pipe(
      given,
      TE.traverseSeqArray(({ name, value }) =>
        pipe(
          value ? this.#secret(value, headerNamed(stored, name)?.value) : TE.right(undefined),
          TE.map((reference: Sealed | undefined) => ({ name, value: reference })),
        ),
      ),
    );
  }

  card(card: AgentCard, stored?: StoredCard): Attempt<StoredCard> {
    const [text, shown] = [JSON.stringify(card.published), JSON.stringify(withQueriesMasked(card))];
    const isSame = (old: string) => isDeepStrictEqual(JSON.parse(old), JSON.parse(text));
    const add = pipe(
      card.endpoints,
      TE.traverseSeqArray(({ version, url }) =>
        TE.map((address: Address) => ({ version, address }))(this.address(url)),
      ),
      TE.map((endpoints) => ({
        document: this.#add(this.sealed.inTheClear(cardsOf(this.id), shown)),
        ...(text !== shown && { unmasked: this.#add(this.sealed.seal(secretsOf(this.id), new Secret(text))) }),
        endpoints,
      })),
    );
    if (!stored) return add;
    return TE.flatMap(this.#holds(stored.unmasked ?? stored.document, isSame), (same) =>
      same ? TE.right(stored) : add,
    );
  }

  #secret(plain: Secret, stored: Sealed | undefined): Attempt<Sealed> {
    const add = () => this.#add(this.sealed.seal(secretsOf(this.id), plain));
    if (!stored) return TE.fromIO(add);
    return pipe(
      this.#holds(stored, (old) => old === plain.reveal()),
      TE.map((same) => (same ? stored : add())),
    );
  }

  /** A stored value that cannot be opened must not stand in the way of the one that replaces it. */
  #holds(stored: Sealed, isSame: (old: string) => boolean): Attempt<boolean> {
    return pipe(
      this.sealed.open(stored),
      TE.map((old) => isSame(old.reveal())),
      TE.orElse((failure) => (failure.type === 'StoreUnavailable' ? TE.left(failure) : TE.right(false))),
    );
  }

  #add({ reference, value }: NewValue): Sealed {
    this.added.push(value);
    return reference;
  }
}
