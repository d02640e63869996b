import { PERMISSIONS, type Permission } from '../../../domain/access/permissions.js';
import { send, type ItemOf } from '../api/client.js';
import { usePaged } from '../api/hooks.js';
import { useAccess } from '../shell/access.js';
import { Badges } from '../ui/badge.js';
import { among, Checkbox } from '../ui/choices.js';
import { Adder, Opener } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { Page } from '../ui/page.js';
import { Facts } from '../ui/panel.js';
import { Remover } from '../ui/remover.js';
import { Named, PagedTable } from '../ui/table.js';

type Role = ItemOf<'listRoles'>;

const setOf = (permission: Permission) => permission.slice(0, permission.indexOf('.'));
const rightOf = (permission: Permission) => permission.slice(permission.indexOf('.') + 1);
const SETS = [...new Set(PERMISSIONS.map(setOf))].map((set) => ({
  set,
  all: PERMISSIONS.filter((each) => setOf(each) === set),
}));

/** A set that is held whole goes by its name alone. */
const outlineOf = ({ permissions }: Role) =>
  SETS.flatMap(({ set, all }) => {
    const held = all.filter((each) => permissions.includes(each));
    if (held.length === 0) return [];
    return `${set}: ${held.length === all.length && all.length > 1 ? 'all' : held.map(rightOf).join(', ')}`;
  });

function RoleDialog({ role }: { role?: Role }) {
  const { holdsInTenant } = useAccess();
  const { name = '', permissions = [] } = role ?? {};
  const { values: body, bind } = useForm<{ name: string; permissions: readonly Permission[] }>({ name, permissions });
  const boxesFor = (all: readonly Permission[]) => (
    <div className="row rights">
      {all.map((each) => (
        <Checkbox
          key={each}
          label={rightOf(each)}
          fullLabel={each}
          disabled={!holdsInTenant(each) && !permissions.some((held) => held === each)}
          {...among(bind('permissions'), each)}
        />
      ))}
    </div>
  );
  return (
    <FormDialog
      title={role ? `Edit ${name}` : 'New role'}
      isWide
      verb={role ? 'Save' : 'Create'}
      done={role ? 'Role saved' : 'Role created'}
      submit={() =>
        role
          ? send('changeRole', { params: { roleName: name }, body: { permissions: body.permissions } })
          : send('createRole', { body })
      }
    >
      {!role && <TextField label="Name" required {...bind('name')} />}
      <fieldset className="field">
        <legend>Permissions</legend>
        <Facts of={Object.fromEntries(SETS.map(({ set, all }) => [set, boxesFor(all)]))} />
      </fieldset>
      <small>
        MCPServers is the set for remote agents, and its View lets someone call them. You can give only what you hold.
      </small>
    </FormDialog>
  );
}

const actionsFor = (role: Role) =>
  !role.builtIn && (
    <>
      <Opener icon="edit" label={`Edit ${role.name}`} dialog={<RoleDialog role={role} />} />
      <Remover
        name={role.name}
        verb="Delete"
        done="Role deleted"
        submit={() => send('deleteRole', { params: { roleName: role.name } })}
      >
        A role can be deleted only once no member or group holds it.
      </Remover>
    </>
  );

export function RolesPage() {
  const { may } = useAccess();
  return (
    <Page
      title="Roles"
      description="A role is a set of permissions, held in one folder or for the whole tenant."
      actions={may('createRole') && <Adder dialog={<RoleDialog />}>New role</Adder>}
    >
      <PagedTable
        label="Roles"
        paged={usePaged('listRoles', {})}
        keyOf={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ name, builtIn }) => <Named name={name} detail={builtIn ? 'Built in' : 'Custom'} />,
          },
          { header: 'Permissions', cell: (role) => <Badges of={outlineOf(role)} /> },
        ]}
        actions={may('changeRole') ? actionsFor : undefined}
      />
    </Page>
  );
}
