import type { ItemOf } from '../api/client.js';
import { Select } from '../ui/choices.js';
import { TextField } from '../ui/fields.js';
import { FormDialog, useForm } from '../ui/form.js';
import { IdentityChoice, NOBODY } from './identity-choice.js';
import { RoleChoice } from './role-choice.js';
import type { Scope } from './scope.js';

const NO_ROLES: readonly string[] = [];

interface RolesProps {
  readonly scope: Scope;
  readonly name: string;
  readonly held: readonly string[];
  readonly save: (roles: readonly string[]) => Promise<unknown>;
}

export function RolesDialog({ scope, name, held, save }: RolesProps) {
  const { values, bind } = useForm({ roles: held });
  return (
    <FormDialog title={`Roles of ${name}`} verb="Save" done="Roles saved" submit={() => save(values.roles)}>
      <RoleChoice scope={scope} held={held} {...bind('roles')} />
    </FormDialog>
  );
}

// Setting roles replaces those that are held, so neither of these takes someone who is there already.

export function NewMemberDialog({ scope, members }: { scope: Scope; members: readonly ItemOf<'listFolderMembers'>[] }) {
  const { values, bind } = useForm({ who: NOBODY, roles: NO_ROLES });
  return (
    <FormDialog
      title="Add a member"
      verb="Add"
      done="Member added"
      submit={() => scope.setMember(values.who.value, values.roles)}
    >
      <IdentityChoice except={new Set(members.map(({ identityId }) => identityId))} {...bind('who')} />
      <RoleChoice scope={scope} held={NO_ROLES} {...bind('roles')} />
    </FormDialog>
  );
}

export function NewGroupDialog({ scope, issuers }: { scope: Scope; issuers: readonly string[] }) {
  const { values, bind } = useForm({ group: '', issuer: issuers[0] ?? '', roles: NO_ROLES });
  async function add() {
    if ((await scope.groups()).some(({ group, issuer }) => group === values.group && issuer === values.issuer))
      throw new Error('That group is here already. Edit its roles instead.');
    return scope.setGroup(values);
  }
  return (
    <FormDialog title="Add a group" verb="Add" done="Group added" submit={add}>
      <TextField label="Group" required hint="Exactly as the issuer's tokens name it." {...bind('group')} />
      {issuers.length > 1 && (
        <Select label="Issuer" options={issuers.map((value) => ({ value, label: value }))} {...bind('issuer')} />
      )}
      <RoleChoice scope={scope} held={NO_ROLES} {...bind('roles')} />
    </FormDialog>
  );
}
