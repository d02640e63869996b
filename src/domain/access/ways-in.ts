import type { FolderKey, RoleId } from '../names.js';
import { grantsIn, type Access, type Grants, type GroupMapping } from './access.js';
import { mappingsOf } from './authorization.js';
import type { Identity } from './identities.js';
import type { Permission } from './permissions.js';

// These explain what `authorize` has decided, and decide nothing.

/** One reason why someone is let into a folder. */
export interface WayIn {
  /** Null for a member of the folder who holds none. */
  readonly role: string | null;
  readonly scope: 'folder' | 'tenant';
}

type Group = Pick<GroupMapping, 'issuer' | 'group'>;

const scopesOver = (access: Access, folderKey: FolderKey): [WayIn['scope'], Grants | undefined][] => [
  ['folder', grantsIn(access, folderKey)],
  ['tenant', access],
];

function waysOf(access: Access, scope: WayIn['scope'], roleIds: readonly RoleId[], anyOf: readonly Permission[]) {
  if (anyOf.length === 0 && roleIds.length === 0 && scope === 'folder') return [{ role: null, scope }];
  return roleIds
    .flatMap((id) => access.roles.get(id) ?? [])
    .filter(({ permissions }) => anyOf.length === 0 || anyOf.some((each) => permissions.has(each)))
    .map(({ name }): WayIn => ({ role: name, scope }));
}

const waysThrough = (access: Access, scope: WayIn['scope'], mappings: GroupMapping[], anyOf: readonly Permission[]) =>
  mappings.flatMap(({ issuer, group, roleIds }) =>
    waysOf(access, scope, roleIds, anyOf).map((way) => ({ ...way, issuer, group })),
  );

/** The groups that give access to the folder and, if any are named, one of the permissions. */
export const groupWaysIn = (access: Access, folderKey: FolderKey, anyOf: readonly Permission[]): (WayIn & Group)[] =>
  scopesOver(access, folderKey).flatMap(([scope, grants]) =>
    waysThrough(access, scope, grants?.mappings.values() ?? [], anyOf),
  );

/** The same for one identity: the roles assigned to it, and then those of its groups. */
export function waysIn(
  access: Access,
  { id, external }: Identity,
  folderKey: FolderKey,
  anyOf: readonly Permission[],
): (WayIn & Partial<Group>)[] {
  const scopes = scopesOver(access, folderKey);
  const assigned = scopes.flatMap(([scope, grants]) => {
    const member = grants?.members.get(id);
    return member ? waysOf(access, scope, member.roleIds, anyOf) : [];
  });
  const mapped = scopes.flatMap(([scope, grants]) =>
    grants && external ? waysThrough(access, scope, mappingsOf(grants, external), anyOf) : [],
  );
  return [...assigned, ...mapped];
}
