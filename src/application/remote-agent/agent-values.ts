import { isDeepStrictEqual } from 'node:util';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { withQueriesMasked, type AgentCard } from '../../domain/a2a/card.js';
import { hidesNothing } from '../../domain/credentials/references.js';
import type { AgentId } from '../../domain/names.js';
import type { Address } from '../../domain/network/address.js';
import { headerNamed, type Header, type HeaderInput } from '../../domain/remote-agent/headers.js';
import type { StoredCard } from '../../domain/remote-agent/remote-agent.js';
import { Secret, type Sealed } from '../../domain/secret.js';
import { NewValues } from '../credentials/new-values.js';
import type { Attempt } from '../effects.js';
import type { SealedValues } from '../history/sealed-values.js';

/** An agent's secrets go when it is removed. Its cards stay, since they are part of its history. */
export const secretsOf = (id: AgentId): string => `agent-secrets-${id}`;
const cardsOf = (id: AgentId): string => `agent-cards-${id}`;

/** Seals what one change brings to an agent. */
export class AgentValues extends NewValues {
  constructor(
    sealed: SealedValues,
    private readonly id: AgentId,
  ) {
    super(sealed, secretsOf(id));
  }

  headers(given: readonly HeaderInput<Secret>[], stored: readonly Header[]): Attempt<readonly HeaderInput<Sealed>[]> {
    return pipe(
      given,
      TE.traverseSeqArray(({ name, value, references }) => {
        const keep = hidesNothing(references) ? 'in the clear' : 'sealed';
        return pipe(
          value ? this.secret(value, headerNamed(stored, name)?.value, keep) : TE.right(undefined),
          TE.map((reference: Sealed | undefined) => ({ name, value: reference, references })),
        );
      }),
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
        document: this.add(this.sealed.inTheClear(cardsOf(this.id), shown)),
        ...(text !== shown && { unmasked: this.add(this.sealed.seal(secretsOf(this.id), new Secret(text))) }),
        endpoints,
      })),
    );
    if (!stored) return add;
    return TE.flatMap(this.holds(stored.unmasked ?? stored.document, isSame), (same) =>
      same ? TE.right(stored) : add,
    );
  }
}
