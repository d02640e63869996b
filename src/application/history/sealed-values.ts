import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { Secret, type Sealed } from '../../domain/secret.js';
import { fail, fromStore, newId, sha256, type Attempt } from '../effects.js';
import type { StoredValue } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { SealedStore } from '../ports/sealed-store.js';

/** The value is stored only when it is committed with the event that holds its reference. */
export interface NewValue {
  readonly reference: Sealed;
  readonly value: StoredValue;
}

const bindingOf = ({ owner, id }: Pick<StoredValue, 'owner' | 'id'>): string => `${owner}/${id}`;

const newValue = (value: StoredValue, keyId: string | null): NewValue => ({
  reference: { id: value.id, hash: sha256(value.bytes), keyId },
  value,
});

/** Secrets, messages and cards, which are kept beside the log so that they can be erased while the history stays whole. */
export class SealedValues {
  constructor(
    private readonly store: SealedStore,
    private readonly keys: KeyRing,
  ) {}

  seal(owner: string, plain: Secret, id: string = newId()): NewValue {
    const bytes = this.keys.seal(plain.reveal(), bindingOf({ owner, id }));
    return newValue({ id, owner, bytes }, this.keys.sealKeyId);
  }

  /** For what is too large for an event and is no secret. It outlives a lost master key. */
  inTheClear(owner: string, text: string): NewValue {
    return newValue({ id: newId(), owner, bytes: new TextEncoder().encode(text) }, null);
  }

  /** Whether the value was sealed under a master key that has since been lost, and so must be given again. */
  isLost({ keyId }: Sealed): boolean {
    return keyId !== null && !this.keys.has(keyId);
  }

  open(reference: Sealed): Attempt<Secret> {
    return TE.flatMapEither(this.#read([reference]), (values) => this.#unseal(reference, values[0]));
  }

  /** The same for several, in one read. */
  openAll(references: readonly Sealed[]): Attempt<readonly Secret[]> {
    return TE.flatMapEither(this.#read(references), (values) => {
      const byId = new Map(values.map((value) => [value.id, value]));
      return E.traverseArray((reference: Sealed) => this.#unseal(reference, byId.get(reference.id)))(references);
    });
  }

  /** Erases the values of these owners, and the slots of these names. */
  erase(owners: readonly string[]): Attempt<void> {
    return fromStore(() => this.store.erase(owners));
  }

  #read(references: readonly Sealed[]): Attempt<readonly StoredValue[]> {
    if (references.some((reference) => this.isLost(reference))) return fail({ type: 'SecretLost' });
    return fromStore(() => this.store.read(references.map(({ id }) => id)));
  }

  #unseal({ id, hash, keyId }: Sealed, value: StoredValue | undefined): E.Either<Failure, Secret> {
    const read = ({ bytes, ...names }: StoredValue) =>
      keyId === null ? new TextDecoder().decode(bytes) : this.keys.open(bytes, bindingOf(names));
    const plain = value && sha256(value.bytes) === hash ? read(value) : undefined;
    return plain === undefined
      ? E.left({ type: 'HistoryDamaged', detail: `The sealed value ${id} is missing or has been altered` })
      : E.right(new Secret(plain));
  }
}
