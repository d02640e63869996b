import { routes } from '../../../../application/api/routes.js';
import { isTenantWide, type Permission } from '../../../../domain/access/permissions.js';
import { IDENTITIES } from '../../find.js';
import type { Configuration, FolderEntry } from '../format.js';
import { Problem, within } from '../problem.js';
import type { FolderState, IdentityState } from '../snapshot.js';
import { differences, setDifferences } from './differences.js';
import { NOT_FROM_ONESELF, type OwnAccess } from './own-access.js';
import { indexBy, keyByName, placeOf, Targets, type Plan, type Scope, type Target } from './plan.js';

export interface FolderScope extends Scope<FolderState> {
  readonly folder: Target;
  /** Undefined for a folder that the file does not have. */
  readonly entry?: FolderEntry;
}

/** By each role's name as the gateway will spell it. */
export interface Roles {
  readonly targets: Targets;
  readonly permissions: ReadonlyMap<string, readonly Permission[]>;
}

export function mayGrant(scope: Scope, at: string, permissions: readonly Permission[]): void {
  const lacking = permissions.find((permission) => !scope.state.permissions.includes(permission));
  if (lacking) throw new Problem(at, `This grants ${lacking}, which you do not hold in ${placeOf(scope)}.`);
}

export async function planRoles(plan: Plan, root: Scope, file: Configuration, own: OwnAccess): Promise<Roles> {
  const { api, tenant } = plan.given;
  const targets = new Targets('role', tenant.roles);
  const byName = new Map(tenant.roles.map(({ name, permissions }) => [name, permissions]));
  await plan.each(root, 'roles', file.roles, indexBy(tenant.roles, keyByName), keyByName, (entry, at, current) => {
    if (current?.builtIn) throw new Problem(at, `The role ${current.name} is built in, so the file cannot define it.`);
    const [{ name }, { permissions }, before] = [targets.declare(entry.name), entry, current?.permissions ?? []];
    byName.set(name, permissions);
    const details = setDifferences('permission', before, permissions);
    if (current && details.length === 0) return;
    const lost = before.filter((permission) => !permissions.includes(permission));
    if (own.losesByNarrowing(name, lost)) throw new Problem(at, `You hold the role ${name}, and ${NOT_FROM_ONESELF}.`);
    plan.add(root, routes.createRole.needs, {
      stage: 'foundations',
      action: current ? 'change' : 'create',
      what: `role ${name}`,
      details,
      at,
      async run() {
        if (current) await api.send('changeRole', { params: { roleName: name }, body: { permissions } });
        else await api.send('createRole', { body: entry });
      },
    });
    const gained = permissions.filter((permission) => !before.includes(permission));
    if (root.state.permissions.includes('Tenant.Manage')) mayGrant(root, at, gained);
  });
  return { targets, permissions: byName };
}

export const isOwn = ({ issuer }: IdentityState): boolean => issuer === undefined;

export async function planIdentities(plan: Plan, root: Scope, file: Configuration, noun: keyof typeof IDENTITIES) {
  const { api, tenant } = plan.given;
  const { kind, switching } = IDENTITIES[noun];
  const existing = tenant[`${kind}s`].filter(isOwn);
  const targets = new Targets(kind, existing);
  await plan.each(root, `${kind}s`, file[`${kind}s`], indexBy(existing, keyByName), keyByName, (entry, at, current) => {
    const [{ name, isActive }, target, what] = [entry, targets.declare(entry.name), `${kind} ${entry.name}`];
    const create = async () => {
      if (kind === 'user') return void (target.id = (await api.send('createUser', { body: { name } })).id);
      const { id, clientId, clientSecret } = await api.send('createApplication', { body: { name } });
      target.id = id;
      return { shownOnce: { values: { application: name, clientId, clientSecret }, another: 'app secret add' } };
    };
    const { needs } = routes.createUser;
    if (!current) plan.add(root, needs, { stage: 'foundations', action: 'create', what, details: [], at, run: create });

    const wasActive = current?.isActive ?? true;
    if (isActive === undefined && !wasActive) plan.notes.push(`The ${what} stays disabled, without isActive: true.`);
    if (isActive === undefined || isActive === wasActive) return;
    if (current?.id === tenant.me.id) throw new Problem(at, `This would disable you, and ${NOT_FROM_ONESELF}.`);
    plan.add(root, needs, {
      stage: isActive ? 'granting' : 'withdrawing',
      action: 'change',
      what,
      at,
      details: differences({ isActive: wasActive }, { isActive }),
      run: async () => {
        await api.send(switching, { params: { identityId: target.id }, body: { isActive } });
      },
    });
  });
  return targets;
}

/** Gives the file's folders, and then the gateway's other ones. */
export async function planFolders(plan: Plan, root: Scope, file: Configuration): Promise<FolderScope[]> {
  const { api, tenant } = plan.given;
  const scopes: FolderScope[] = [];
  await plan.each(
    root,
    'folders',
    file.folders,
    indexBy(tenant.folders, keyByName),
    keyByName,
    (entry, at, current) => {
      const { name } = entry;
      const folder = { id: current?.key ?? '', name };
      const permissions = tenant.permissions.filter((permission) => !isTenantWide(permission));
      const nothing = { members: [], groupMappings: [], assets: [], connections: [], agents: [], deployments: [] };
      scopes.push({ at, folder, entry, state: current ?? { key: '', name, permissions, ...nothing } });
      if (current?.name === name) return;
      plan.add(root, routes.createFolder.needs, {
        stage: 'foundations',
        action: current ? 'change' : 'create',
        what: `folder ${name}`,
        at: within(at, 'name'),
        details: current ? differences({ name: current.name }, { name }) : [],
        async run() {
          if (current) await api.send('renameFolder', { params: { folderKey: folder.id }, body: { name } });
          else folder.id = (await api.send('createFolder', { body: { name } })).key;
        },
      });
    },
  );
  const others = tenant.folders.filter((state) => !plan.listed.has(state));
  return [...scopes, ...others.map((state) => ({ at: 'folders', folder: { id: state.key, name: state.name }, state }))];
}
