import { isTenantWide } from '../../../domain/access/permissions.js';
import { useAll } from '../api/hooks.js';
import { Checklist } from '../ui/choices.js';
import type { Bound } from '../ui/form.js';
import { Loaded } from '../ui/states.js';
import type { Scope } from './scope.js';

const PURPOSES = new Map([
  ['automation-user', 'Calls agents'],
  ['automation-developer', 'Registers and deploys agents, and reads traces'],
  ['folder-administrator', 'Does everything in a folder'],
  ['personal-workspace-administrator', 'The same as Folder Administrator'],
  ['auditor', 'Reads history and traces, and changes nothing'],
  ['administrator', 'Does everything in the tenant'],
  ['installation-administrator', 'Creates tenants, and reads metrics'],
]);

/** It offers the roles that the person may grant here, and those that are `held` already. */
export function RoleChoice({
  scope,
  held,
  ...chosen
}: { scope: Scope; held: readonly string[] } & Bound<readonly string[]>) {
  return (
    <Loaded query={useAll('listRoles', {})}>
      {(roles) => (
        <Checklist
          label="Roles"
          hint={scope.folderKey && 'With no role, a member can talk to deployed agents, and read cards.'}
          options={roles
            .filter(({ permissions }) => scope.folderKey === undefined || !permissions.some(isTenantWide))
            .filter(({ name, permissions }) => held.includes(name) || permissions.every(scope.mayGrant))
            .map(({ id, name }) => ({ value: name, label: name, hint: PURPOSES.get(id) }))}
          {...chosen}
        />
      )}
    </Loaded>
  );
}
