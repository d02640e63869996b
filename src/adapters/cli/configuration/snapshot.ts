import type { ReplyOf } from '../../../application/api/routes.js';
import type { Permission } from '../../../domain/access/permissions.js';
import type { JsonObject } from '../../../domain/json/parse.js';
import type { ApiClient, ItemOf } from '../api-client.js';
import { Refusal } from '../refusal.js';
import { inParallel } from './in-parallel.js';

export type AgentState = ItemOf<'listAgents'>;
export type ConnectionState = ItemOf<'listConnections'>;
export type IdentityState = ItemOf<'listUsers'>;

/** The tenant or one of its folders. */
export interface ScopeState {
  /** The caller's. */
  readonly permissions: readonly Permission[];
  readonly members: readonly ItemOf<'listFolderMembers'>[];
  readonly groupMappings: readonly ItemOf<'listFolderGroupMappings'>[];
}

export interface FolderState extends ScopeState {
  readonly key: string;
  readonly name: string;
  readonly assets: readonly ItemOf<'listAssets'>[];
  /** The shared ones. */
  readonly connections: readonly ConnectionState[];
  readonly agents: readonly AgentState[];
  readonly deployments: readonly ItemOf<'listDeployments'>[];
}

/** What the API shows of a tenant. A list that the caller may not read is empty. */
export interface Snapshot extends ScopeState {
  readonly me: ReplyOf<'whoAmI'>;
  readonly roles: readonly ItemOf<'listRoles'>[];
  readonly users: readonly IdentityState[];
  readonly applications: readonly IdentityState[];
  readonly issuers: readonly string[];
  readonly relays: readonly ItemOf<'listRelays'>[];
  readonly folders: readonly FolderState[];
}

/** It takes one of these to see the whole of a list, addresses and options included. */
export const TO_SEE = {
  users: ['Tenant.Manage', 'Members.View'],
  applications: ['Tenant.Manage', 'Members.View'],
  members: ['Members.View', 'Tenant.Manage'],
  groupMappings: ['Members.View', 'Tenant.Manage'],
  relays: ['Tenant.Manage', 'Audit.View'],
  assets: ['Assets.View', 'Assets.Edit', 'Audit.View'],
  connections: ['Connections.Manage', 'Audit.View'],
  agents: ['MCPServers.Edit', 'Audit.View'],
  deployments: ['Deployments.Edit', 'Audit.View'],
} as const satisfies Record<string, readonly Permission[]>;
export type List = keyof typeof TO_SEE;

export const sees = ({ permissions }: Pick<ScopeState, 'permissions'>, list: List): boolean =>
  TO_SEE[list].some((permission) => permissions.includes(permission));

const ifPermitted = <Item>(list: Promise<Item[]>): Promise<Item[]> =>
  list.catch((error: unknown) => {
    if (error instanceof Refusal && error.code === 'PERMISSION_MISSING') return [];
    throw error;
  });

async function readFolder(api: ApiClient, folderKey: string): Promise<FolderState> {
  const params = { folderKey };
  const folder = await api.send('getFolder', { params });
  return {
    ...folder,
    // It opens the tenant's lists of members, and not a folder's.
    permissions: folder.permissions.filter((permission) => permission !== 'Tenant.Manage'),
    members: await ifPermitted(api.list('listFolderMembers', { params })),
    groupMappings: await ifPermitted(api.list('listFolderGroupMappings', { params })),
    assets: await ifPermitted(api.list('listAssets', { params })),
    connections: (await ifPermitted(api.list('listConnections', { params }))).filter(({ personal }) => !personal),
    agents: await ifPermitted(api.list('listAgents', { params })),
    deployments: await ifPermitted(api.list('listDeployments', { params })),
  };
}

export async function readSnapshot(api: ApiClient): Promise<Snapshot> {
  const me = await api.send('whoAmI', {});
  return {
    me,
    permissions: me.permissions,
    roles: await api.list('listRoles', {}),
    users: await ifPermitted(api.list('listUsers', {})),
    applications: await ifPermitted(api.list('listApplications', {})),
    issuers: (await api.list('listIssuers', {})).map(({ issuer }) => issuer),
    members: await ifPermitted(api.list('listTenantMembers', {})),
    groupMappings: await ifPermitted(api.list('listTenantGroupMappings', {})),
    relays: await api.list('listRelays', {}),
    folders: await inParallel(await api.list('listFolders', {}), ({ key }) => readFolder(api, key)),
  };
}

/** With the queries of its URLs masked. Lists do not have it. */
export const storedCard = async (api: ApiClient, folderKey: string, slug: string): Promise<JsonObject> =>
  (await api.send('getAgent', { params: { folderKey, slug } })).publishedCard ?? {};
