import { tenantAccess, type Access, type Grants } from '../../domain/access/access.js';
import { tenantTokens } from '../../domain/access/tokens.js';
import type { Aggregate, DomainEvent } from '../../domain/aggregate.js';
import type { Catalog } from '../../domain/catalog.js';
import { tenantErasures } from '../../domain/conversation/erasures.js';
import { folderAssets } from '../../domain/credentials/asset.js';
import { folderConnections } from '../../domain/credentials/connection.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import { installation } from '../../domain/installation/installation.js';
import { tenantRelays } from '../../domain/relay/relay.js';
import { folderAgents } from '../../domain/remote-agent/folder-agents.js';
import { evolveWith } from './archive.js';
import type { ExportedEvent } from './export-format.js';

type Item = { readonly id: string; readonly name?: string };
type Found = readonly [kind: string, items: readonly Item[], folderKey?: string];

/** Folds one stream with its own aggregate. `contents` only says where the things are in its state. */
const model = <State, Event extends DomainEvent>(
  aggregate: Aggregate<State, Event>,
  contents: (state: State) => readonly Found[],
) => ({
  kind: aggregate.kind,
  open(folderKey: string | null) {
    const state = aggregate.initial();
    return {
      folderKey,
      knows: ({ type, schemaVersion }: ExportedEvent) =>
        aggregate.schemaVersions[type as Event['type']] === schemaVersion,
      apply: (event: ExportedEvent) =>
        evolveWith(aggregate, state, event, { id: event.subjectId, revision: event.revision }),
      contents: () => contents(state),
    };
  },
});

const allIn = <Each>(catalogs: ReadonlyMap<string, Catalog<string, Each>>, ownerField?: string) =>
  [...catalogs].flatMap(([owner, catalog]) =>
    catalog.values().map((each) => ({ ...each, ...(ownerField !== undefined && { [ownerField]: owner }) })),
  );

const grantsOf = ({ members, mappings }: Grants, folderKey?: string): Found[] => [
  ['member', members.values().map(({ identityId, roleIds }) => ({ id: identityId, roleIds })), folderKey],
  ['group', mappings.values(), folderKey],
];

const accessContents = (access: Access): Found[] => [
  [
    'identity',
    access.users.values().map(({ external, ...identity }) => ({
      ...identity,
      ...(external && { ...external, groups: [...external.groups] }),
    })),
  ],
  [
    'role',
    access.roles
      .values()
      .flatMap(({ builtIn, ...role }) => (builtIn ? [] : { ...role, permissions: [...role.permissions] })),
  ],
  ...grantsOf(access),
  ...access.folders
    .values()
    .flatMap(({ key, name, ...grants }): Found[] => [['folder', [{ id: key, name }], key], ...grantsOf(grants, key)]),
];

export const MODELS = [
  model(installation, ({ organizations, tenants }) => [
    ['organization', organizations.values()],
    ['tenant', tenants.values()],
  ]),
  model(tenantAccess, accessContents),
  model(tenantTokens, ({ byHolder }) => [['token', allIn(byHolder)]]),
  // An erasure is an act, and leaves no thing behind.
  model(tenantErasures, () => []),
  model(tenantRelays, ({ byId }) => [['relay', byId.values()]]),
  model(folderAgents, ({ byId, attachments }) => [
    ['agent', byId.values()],
    ['user connection', allIn(attachments, 'agentId')],
  ]),
  model(folderAssets, ({ byId }) => [['asset', byId.values()]]),
  model(folderConnections, ({ byId }) => [['connection', byId.values()]]),
  model(folderDeployments, ({ byId, consents }) => [
    ['deployment', byId.values()],
    ['consent', allIn(consents, 'deploymentId')],
  ]),
];
