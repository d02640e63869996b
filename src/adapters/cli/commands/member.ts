import type { CommandGroup } from '../command-group.js';
import { findUser } from '../find.js';
import { folderOf, nowHolds, placeOf, rolesOf, withRoles, withScope, type GrantCall } from './grant-flags.js';

async function list(call: GrantCall) {
  const { api, print } = call;
  const params = await folderOf(call);
  const members = await (params ? api.list('listFolderMembers', { params }) : api.list('listTenantMembers', {}));
  print.table(members, { NAME: ({ name }) => name, ROLES: ({ roles }) => roles, ID: ({ identityId }) => identityId });
}

async function set(call: GrantCall, name: string) {
  const { api, print } = call;
  const [body, folder, user] = [{ roles: rolesOf(call) }, await folderOf(call), await findUser(api, name)];
  const member = await (folder
    ? api.send('setFolderMember', { params: { ...folder, ...user }, body })
    : api.send('setTenantMember', { params: user, body }));
  print.line(member, nowHolds(call, member.name, member.roles));
}

async function remove(call: GrantCall, name: string) {
  const { api, print } = call;
  const [folder, user] = [await folderOf(call), await findUser(api, name)];
  await (folder
    ? api.send('removeFolderMember', { params: { ...folder, ...user } })
    : api.send('removeTenantMember', { params: user }));
  print.line({ ...folder, ...user }, `Removed ${name} as a member of ${placeOf(call)}.`);
}

export function addMemberCommands(root: CommandGroup): void {
  const members = root.group('member', 'Give users and applications roles in a folder, or in the whole tenant');
  withScope(withRoles(members.command('set <name>', 'Add a member, or replace their roles', set)));
  withScope(members.command('list', 'List members and their roles', list));
  withScope(members.command('remove <name>', 'Remove a member', remove));
}
