import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayKnow } from '../../domain/credentials/approval.js';
import * as decide from '../../domain/credentials/asset.js';
import { assetNamed, folderAssets, type Asset, type AssetType } from '../../domain/credentials/asset.js';
import { invalidInput } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { MASK, Secret, type Sealed } from '../../domain/secret.js';
import { ASSET_VALUES } from '../api/asset-routes.js';
import { decode } from '../api/decode.js';
import { fail, found, newId, type Attempt } from '../effects.js';
import type { AssetStore } from '../ports/external-stores.js';
import type { Services } from '../services.js';
import { listPage, type UseCase } from '../use-case.js';
import { isApproved } from './agent-warnings.js';
import { assetStoreOf } from './asset-reader.js';
import { secretsOfAsset } from './credential-index.js';
import { editorOf, type EditorNeeds } from './editor.js';
import { NewValues, reentryOf } from './new-values.js';

type Needs = 'journals' | 'sealed';
type Parts = Pick<Services, Needs>;

interface AssetRef {
  readonly folderKey: FolderKey;
  /** Its id or its name. */
  readonly asset: string;
}

function locate({ journals }: Parts, { folderKey, asset }: AssetRef): Attempt<Asset> {
  const assets = journals.assets.state(folderKey);
  return found(assets.byId.get(asset) ?? assetNamed(assets, asset), 'asset');
}

const summaryOf = ({ sealed }: Parts, { valueType, value, ...plain }: Asset) => ({
  ...plain,
  type: valueType,
  value: MASK,
  ...reentryOf(sealed, [value]),
});

const usersOf = ({ journals }: Parts, folderKey: FolderKey, { name, setBy }: Asset) =>
  journals.agents
    .state(folderKey)
    .byId.values()
    .filter(({ headers }) => headers.some(({ references }) => references))
    .flatMap((agent) => {
      const headers = agent.headers.filter(({ references }) =>
        references?.assets.some((asset) => asset.toLowerCase() === name.toLowerCase()),
      );
      if (headers.length === 0) return [];
      return {
        slug: agent.slug,
        isApproved: headers.every(({ approvals = [] }) => isApproved(agent, approvals, setBy)),
      };
    });

const show = (services: Parts, ref: AssetRef) =>
  pipe(
    locate(services, ref),
    TE.map((asset) => ({ ...summaryOf(services, asset), usedBy: usersOf(services, ref.folderKey, asset) })),
  );

const sealValue = (values: NewValues, type: AssetType, value: unknown, stored?: Sealed): Attempt<Sealed> =>
  pipe(
    TE.fromEither(decode<unknown>(ASSET_VALUES[type], { value }, 'the body')),
    TE.flatMap(() => values.secret(new Secret(JSON.stringify(value)), stored)),
  );

const keptElsewhere = ({ name }: AssetStore) =>
  invalidInput(`this folder takes its assets from ${name}, so set the asset there`);

export const listAssets: UseCase<'listAssets', Needs> =
  (services) =>
  (_, { params, query }) =>
    listPage(services.journals.assets.state(params.folderKey).byId, query, {
      view: (asset) => summaryOf(services, asset),
      text: ({ name, description }) => `${name}\0${description}`,
    });

export const getAsset: UseCase<'getAsset', Needs> =
  (services) =>
  (_, { params }) =>
    show(services, params);

export const createAsset: UseCase<'createAsset', Needs | 'externalStores'> =
  (services) =>
  (caller, { params: { folderKey }, body: { name, type: valueType, description = '', ...given } }) => {
    const store = assetStoreOf(services.externalStores, folderKey);
    if (store) return fail(keptElsewhere(store));
    const id = newId();
    const values = new NewValues(services.sealed, secretsOfAsset(id));
    return pipe(
      sealValue(values, valueType, given.value),
      TE.map((value) => decide.createAsset({ id, name, valueType, description, value, setBy: caller.actor.id })),
      TE.flatMap((decision) => services.journals.assets.execute(folderKey, caller, decision, values.added)),
      TE.flatMap(() => show(services, { folderKey, asset: id })),
    );
  };

export const editAsset: UseCase<'editAsset', Needs | EditorNeeds> =
  (services) =>
  (caller, { params, body: { description, ...given }, ifMatch }) =>
    TE.flatMap(locate(services, params), ({ id, revision, valueType, setBy, value: current }) => {
      const store = assetStoreOf(services.externalStores, params.folderKey);
      if (store) return fail(keptElsewhere(store));
      const stored = mayKnow(editorOf(services, caller, params.folderKey), setBy) ? current : undefined;
      const values = new NewValues(services.sealed, secretsOfAsset(id));
      const isKept = given.value === undefined || given.value === MASK;
      return pipe(
        isKept ? TE.right(undefined) : sealValue(values, valueType, given.value, stored),
        TE.flatMap((value: Sealed | undefined) => {
          const edit = decide.editAsset({ value, description }, caller.actor.id);
          // A reference that was kept for being the same says nothing of a value that has been replaced since.
          const decision = value === current ? unlessChangedSince({ revision }, edit) : edit;
          const command = folderAssets.on(id, ifRevisionIs(ifMatch, decision));
          return services.journals.assets.execute(params.folderKey, caller, command, values.added);
        }),
        TE.flatMap(() => show(services, { ...params, asset: id })),
      );
    });

export const removeAsset: UseCase<'removeAsset', Needs> =
  (services) =>
  (caller, { params, ifMatch }) =>
    pipe(
      locate(services, params),
      TE.tap(({ id }) =>
        services.journals.assets.execute(
          params.folderKey,
          caller,
          folderAssets.on(id, ifRevisionIs(ifMatch, decide.removeAsset)),
        ),
      ),
      TE.flatMap(({ id }) => services.sealed.erase([secretsOfAsset(id)])),
      TE.as(undefined),
    );
