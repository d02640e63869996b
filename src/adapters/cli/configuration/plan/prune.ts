import { routes } from '../../../../application/api/routes.js';
import { IDENTITIES } from '../../find.js';
import type { Configuration } from '../format.js';
import { sees } from '../snapshot.js';
import { isOwn, type FolderScope } from './foundations.js';
import type { Grantees } from './grants.js';
import { NOT_FROM_ONESELF } from './own-access.js';
import { placeOf, type Plan, type Scope } from './plan.js';
import { pruneAgents, pruneCredentials } from './prune-contents.js';
import { sweep } from './sweep.js';

const CONTENTS = ['agents', 'deployments', 'assets', 'connections'] as const;

function pruneGrants(plan: Plan, scope: Scope, file: Configuration | undefined, { own, roles }: Grantees): void {
  const [{ api }, { state }, folderKey] = [plan.given, scope, scope.folder?.id];
  const common = {
    scope,
    stage: 'withdrawing',
    needs: routes[folderKey === undefined ? 'removeTenantMember' : 'removeFolderMember'].needs,
  } as const;
  const loss = (who: string, grant: Parameters<typeof own.losesBy>[0]) => ({
    what: `${who} in ${placeOf(scope)}`,
    effect: `loses ${['access', ...grant.roles].join(', ')}`,
    uses: grant.roles.map((role) => roles.targets.find(role)?.id),
    staysSince: own.losesBy(grant, undefined) && NOT_FROM_ONESELF,
  });
  sweep(plan, {
    ...common,
    list: ['members', file?.members],
    items: state.members,
    removal: ({ identityId, ...member }) => ({
      ...loss(`member ${member.name}`, { identityId, ...member }),
      send: () =>
        folderKey
          ? api.send('removeFolderMember', { params: { folderKey, identityId } })
          : api.send('removeTenantMember', { params: { identityId } }),
    }),
  });
  sweep(plan, {
    ...common,
    list: ['groupMappings', file?.groupMappings],
    items: state.groupMappings,
    removal: (mapping) => ({
      ...loss(`group ${mapping.group}`, mapping),
      send: () =>
        folderKey
          ? api.send('removeFolderGroupMapping', { params: { folderKey, mappingId: mapping.id } })
          : api.send('removeTenantGroupMapping', { params: { mappingId: mapping.id } }),
    }),
  });
}

function pruneFolders(plan: Plan, root: Scope, file: Configuration) {
  const { api, tenant } = plan.given;
  return sweep(plan, {
    scope: root,
    needs: routes.deleteFolder.needs,
    list: ['folders', file.folders],
    items: tenant.folders,
    stage: 'removing folders',
    removal: (folder) => ({
      what: `folder ${folder.name}`,
      effect: "ends its memberships, and erases its members' personal connections",
      id: folder.key,
      // A file that is meant for a few folders must not be able to wipe out the others.
      staysSince:
        CONTENTS.some((list) => folder[list].length > 0 || !sees(folder, list)) &&
        `it is not known to be empty. List it with ${CONTENTS.map((list) => `${list}: []`).join(', ')} first`,
      send: () => api.send('deleteFolder', { params: { folderKey: folder.key } }),
    }),
  });
}

function pruneTenant(plan: Plan, root: Scope, file: Configuration): void {
  const { api, tenant } = plan.given;
  const common = { scope: root, needs: routes.deleteRole.needs };
  sweep(plan, {
    ...common,
    list: ['relays', file.relays],
    items: tenant.relays,
    stage: 'removing credentials',
    removal: ({ id, name, revision: ifMatch }) => ({
      what: `relay ${name}`,
      effect: 'revokes its token for good, and ends its links',
      id,
      send: () => api.send('revokeRelay', { params: { relayId: id }, ifMatch }),
    }),
  });
  sweep(plan, {
    ...common,
    list: ['roles', file.roles],
    items: tenant.roles.filter(({ builtIn }) => !builtIn),
    stage: 'removing roles',
    removal: ({ id, name }) => ({
      what: `role ${name}`,
      effect: 'nobody holds it',
      id,
      send: () => api.send('deleteRole', { params: { roleName: name } }),
    }),
  });
  for (const { kind, switching } of Object.values(IDENTITIES)) {
    const items = tenant[`${kind}s`].filter((identity) => isOwn(identity) && identity.isActive);
    sweep(plan, {
      ...common,
      list: [`${kind}s`, file[`${kind}s`]],
      items,
      stage: 'withdrawing',
      removal: ({ id, name }) => ({
        what: `${kind} ${name}`,
        effect: 'is disabled, which stops its tokens; nothing is erased',
        id,
        staysSince: id === tenant.me.id && NOT_FROM_ONESELF,
        send: () => api.send(switching, { params: { identityId: id }, body: { isActive: false } }),
      }),
    });
  }
}

export function planRemovals(plan: Plan, root: Scope, file: Configuration, scopes: FolderScope[], grantees: Grantees) {
  for (const scope of scopes) pruneAgents(plan, scope);
  for (const scope of scopes) pruneCredentials(plan, scope, root.state);
  const gone = pruneFolders(plan, root, file);
  for (const scope of scopes) if (!gone.has(scope.state)) pruneGrants(plan, scope, scope.entry, grantees);
  pruneGrants(plan, root, file, grantees);
  pruneTenant(plan, root, file);
}
