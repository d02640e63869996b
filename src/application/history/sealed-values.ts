import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { Secret, type Sealed } from '../../domain/secret.js';
import { fromStore, newId, sha256, type Attempt } from '../effects.js';
import type { StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { SealedStore } from '../ports/sealed-store.js';

const bindingOf = ({ owner, id }: Pick<StoredValue, 'owner' | 'id'>): string => `${owner}/${id}`;

/** Secrets and cards, which are sealed beside the log so that they can be erased while the history stays whole. */
export class SealedValues {
  constructor(
    private readonly store: SealedStore,
    private readonly keys: KeyRing,
  ) {}

  /** The value is stored only when it is committed with the event that holds its reference. */
  seal(owner: string, plain: Secret): { readonly reference: Sealed; readonly value: StoredValue } {
    const id = newId();
    const bytes = this.keys.seal(plain.reveal(), bindingOf({ owner, id }));
    return { reference: { id, hash: sha256(bytes) }, value: { id, owner, bytes } };
  }

  open({ id, hash }: Sealed): Attempt<Secret> {
    return pipe(
      fromStore(() => this.store.read(id)),
      TE.flatMapEither((value) => {
        const plain = value && sha256(value.bytes) === hash ? this.keys.open(value.bytes, bindingOf(value)) : undefined;
        return plain === undefined
          ? E.left<Failure>({ type: 'HistoryDamaged', detail: `The sealed value ${id} is missing or has been altered` })
          : E.right(new Secret(plain));
      }),
    );
  }

  erase(owners: readonly string[]): Attempt<void> {
    return fromStore(() => this.store.erase(owners));
  }
}
