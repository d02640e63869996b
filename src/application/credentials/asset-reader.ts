import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { LRUCache } from 'lru-cache';
import { covers, type Approval } from '../../domain/credentials/approval.js';
import { headerTextOf, holdsNoSingleValue, MISSING, sendableAsset } from '../../domain/credentials/asset.js';
import { assetUnavailable } from '../../domain/credentials/failures.js';
import type { Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { Secret } from '../../domain/secret.js';
import type { Attempt } from '../effects.js';
import type { AssetResult, AssetStore, ExternalStores } from '../ports/external-stores.js';
import { awaiting } from '../projections/memo.js';
import type { Services } from '../services.js';
import { Perishable, type Fresh } from './perishable.js';

const EXTERNAL_FRESH_MS = 30_000;
const BACK_OFF_MS = 2000;

export interface AssetText extends Fresh {
  readonly text: Secret;
}

/** A folder that the operator has mapped to an external store takes all its assets from there. */
export const assetStoreOf = ({ assets }: ExternalStores, folderKey: FolderKey): AssetStore | undefined =>
  assets.find((store) => store.serves(folderKey));

function failureOf(result: Exclude<AssetResult, { outcome: 'found' }>, store: string, name: string): Failure {
  if (result.outcome === 'unavailable') return assetUnavailable(name, `${store} is unavailable`, result.problem);
  if (result.outcome === 'unusable') return assetUnavailable(name, holdsNoSingleValue(result.type));
  return assetUnavailable(
    name,
    result.outcome === 'missing' ? `${MISSING} in ${store}` : `${store} forbids reading it`,
  );
}

/** Reads assets for headers, from the built-in store or from the operator's. */
export class AssetReader {
  readonly #revisions = new Map<string, { value: number }>();
  readonly #external = new LRUCache<string, Perishable<AssetText>>({ max: 10_000 });

  constructor(private readonly services: Pick<Services, 'journals' | 'sealed' | 'externalStores' | 'now'>) {
    services.journals.assets.subscribe(({ key }) => this.revisionOf(key).value++);
  }

  /** A live count of the changes to a folder's assets. What was read from them holds until it moves. */
  revisionOf(folderKey: string): { value: number } {
    let revision = this.#revisions.get(folderKey);
    if (!revision) this.#revisions.set(folderKey, (revision = { value: 0 }));
    return revision;
  }

  /** Checks all that can be known without I/O, and gives the reading of just the value that was checked. */
  permit(folderKey: FolderKey, name: string, approval: Approval | undefined): E.Either<Failure, Attempt<AssetText>> {
    const { journals, sealed, externalStores } = this.services;
    const store = assetStoreOf(externalStores, folderKey);
    if (store) {
      if (!covers(approval, undefined)) return E.left({ type: 'SecretNotApproved', asset: name });
      return E.right(awaiting(() => this.#cached(store, folderKey, name).get()));
    }
    return pipe(
      sendableAsset(journals.assets.state(folderKey), name, approval),
      E.map(({ value }) =>
        pipe(
          sealed.open(value),
          TE.map((json) => ({ text: new Secret(headerTextOf(json.reveal())), freshUntil: Infinity })),
        ),
      ),
    );
  }

  #cached(store: AssetStore, folderKey: FolderKey, name: string): Perishable<AssetText> {
    const { now } = this.services;
    const fetch = (): Attempt<AssetText> => async () => {
      const freshUntil = now() + EXTERNAL_FRESH_MS;
      const result = await store.read(folderKey, name);
      return result.outcome === 'found'
        ? E.right({ text: result.value, freshUntil })
        : E.left(failureOf(result, store.name, name));
    };
    // A folder's key belongs to one tenant.
    const key = `${folderKey}/${name}`;
    const cached = this.#external.get(key) ?? new Perishable(fetch, BACK_OFF_MS, now);
    this.#external.set(key, cached);
    return cached;
  }
}
