import type { CommandGroup } from '../command-group.js';
import { findUser } from '../find.js';
import { folderOf, nowHolds, placeOf, rolesOf, withRoles, withScope, type GrantCall } from './grant-flags.js';
import { asOfIn, withAsOf, type AsOfFlags } from './history-flags.js';
import { printComparison, withSpan, type SpanFlags } from './time-travel.js';

async function list(call: GrantCall<AsOfFlags>) {
  const { api, print } = call;
  const [params, query] = [await folderOf(call), asOfIn(call.flags)];
  const members = await (params
    ? api.list('listFolderMembers', { params, query })
    : api.list('listTenantMembers', { query }));
  print.table(members, { NAME: ({ name }) => name, ROLES: ({ roles }) => roles, ID: ({ identityId }) => identityId });
}

async function diff(call: GrantCall<SpanFlags>) {
  const { api, flags } = call;
  const [params, query] = [await folderOf(call), { from: flags.from, to: flags.to }];
  printComparison(
    call,
    await (params ? api.send('compareFolderMembers', { params, query }) : api.send('compareTenantMembers', { query })),
  );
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
  withScope(withAsOf(members.command('list', 'List members and their roles, as they are or as they were', list)));
  withScope(
    withSpan(members.command('diff', 'Show how members and groups differ between two revisions or times', diff)),
  );
  withScope(members.command('remove <name>', 'Remove a member', remove));
}
