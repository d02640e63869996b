import type { Invocation } from '../command-group.js';
import type { Unchecked } from '../api-client.js';
import { toJson } from '../text.js';
import { exportAgent, exportAsset, exportConnection, exportDeployment, type Exporting } from './export-folder.js';
import { toYaml } from './file/write-yaml.js';
import type { Configuration, FolderEntry, MemberEntry } from './format.js';
import { inParallel } from './in-parallel.js';
import {
  readSnapshot,
  sees,
  TO_SEE,
  type IdentityState,
  type List,
  type ScopeState,
  type Snapshot,
} from './snapshot.js';

/** In an order that depends on no locale and on no history, so that two exports can be compared. */
const sorted = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((one, other) => Number(one.key > other.key) - Number(one.key < other.key))
    .map(({ item }) => item);
const byName = <Item extends { readonly name: string }>(items: readonly Item[]) => sorted(items, ({ name }) => name);
const byText = <Item>(items: readonly Item[]) => sorted(items, (item) => JSON.stringify(item));

/** An issuer's identities come into being by signing in. */
const ownIdentities = (identities: readonly IdentityState[]) =>
  byName(identities.filter(({ issuer }) => issuer === undefined)).map(({ name, isActive }) => ({
    name,
    ...(!isActive && { isActive }),
  }));

function grantsExporter({ users, applications }: Snapshot) {
  const called = (kind: 'user' | 'application') => (identity: IdentityState) => {
    const { id, name, issuer, subject } = identity;
    return [id as string, issuer === undefined ? { [kind]: name } : { subject, issuer }] as const;
  };
  const identities = new Map<string, Omit<Unchecked<MemberEntry>, 'roles'>>([
    ...users.map(called('user')),
    ...applications.map(called('application')),
  ]);
  return ({ members, groupMappings }: ScopeState) => ({
    members: byText(members.map(({ identityId, roles }) => ({ ...identities.get(identityId), roles: byText(roles) }))),
    groupMappings: byText(groupMappings.map(({ group, issuer, roles }) => ({ group, issuer, roles: byText(roles) }))),
  });
}

export async function exportConfiguration({ api, terminal, flags }: Invocation): Promise<void> {
  const tenant = await readSnapshot(api);
  const remark = (text: string) => terminal.remark(text);
  const grantsIn = grantsExporter(tenant);
  const folderNames = new Map(tenant.folders.map(({ key, name }) => [key, name]));
  const relays = new Map(tenant.relays.map(({ id, name }) => [id, name]));
  const connections = new Map(
    tenant.folders.flatMap((folder) => folder.connections.map(({ id, name }) => [id, { folder: folder.name, name }])),
  );

  /** An empty list says that there is nothing, which --prune acts on. So one that cannot be seen is left out. */
  function visible<Lists extends Partial<Record<List, unknown>>>(scope: ScopeState, of: string, lists: Lists) {
    const hidden = (Object.keys(lists) as List[]).filter((list) => !sees(scope, list));
    for (const list of hidden) remark(`The ${list} of ${of} are left out: they need ${TO_SEE[list].join(' or ')}.`);
    return Object.fromEntries(Object.entries(lists).filter(([list]) => sees(scope, list as List))) as Partial<Lists>;
  }

  const folders: Unchecked<FolderEntry>[] = [];
  for (const folder of byName(tenant.folders)) {
    const exporting: Exporting = { api, folder, relays, connections, remark };
    const agents = sees(folder, 'agents') ? sorted(folder.agents, ({ slug }) => slug) : [];
    const lists = {
      ...grantsIn(folder),
      assets: byName(folder.assets).map((asset) => exportAsset(exporting, asset)),
      connections: byName(folder.connections).map((connection) => exportConnection(exporting, connection)),
      agents: await terminal.during(
        () => `Reading the cards in ${folder.name}`,
        inParallel(agents, (agent) => exportAgent(exporting, agent)),
      ),
      deployments: byName(folder.deployments).map((deployment) => exportDeployment(exporting, deployment)),
    };
    folders.push({ name: folder.name, ...visible(folder, folder.name, lists) });
  }

  const configuration: Unchecked<Configuration> = {
    roles: byName(tenant.roles.filter(({ builtIn }) => !builtIn)).map(({ name, permissions }) => ({
      name,
      permissions,
    })),
    ...visible(tenant, 'the tenant', {
      users: ownIdentities(tenant.users),
      applications: ownIdentities(tenant.applications),
      ...grantsIn(tenant),
      relays: byName(tenant.relays).map(({ name, folderKeys }) => ({
        name,
        folders: byText(folderKeys.flatMap((key) => folderNames.get(key) ?? [])),
      })),
    }),
    folders,
  };
  terminal.write(flags.json ? `${toJson(configuration, 2)}\n` : toYaml(configuration));
}
