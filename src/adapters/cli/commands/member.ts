import { Option } from 'commander';
import { CommandError } from '../command-error.js';
import { folderOption, repeated, type CommandGroup, type Invocation } from '../command-group.js';
import { findFolder, findUser } from '../find.js';

type Call = Invocation<{ readonly wholeTenant?: true; readonly role?: readonly string[] | false }>;

const folderOf = ({ api, flags }: Call) => (flags.wholeTenant ? undefined : findFolder(api));
const placeOf = ({ api, flags }: Call) => (flags.wholeTenant ? 'the whole tenant' : `the folder ${api.target.folder}`);

async function list(call: Call) {
  const { api, print } = call;
  const params = await folderOf(call);
  const members = await (params ? api.list('listFolderMembers', { params }) : api.list('listTenantMembers', {}));
  print.table(members, { NAME: ({ name }) => name, ROLES: ({ roles }) => roles, ID: ({ identityId }) => identityId });
}

async function set(call: Call, name: string) {
  const { api, flags, print } = call;
  // The list replaces the member's roles, so a forgotten flag must not pass for an empty one.
  if (flags.role === undefined) throw new CommandError('Name a role with --role, or give access alone with --no-role.');
  const [folder, user, body] = [await folderOf(call), await findUser(api, name), { roles: flags.role || [] }];
  const member = await (folder
    ? api.send('setFolderMember', { params: { ...folder, ...user }, body })
    : api.send('setTenantMember', { params: user, body }));
  print.line(member, `${member.name} now holds ${member.roles.join(', ') || 'no role'} in ${placeOf(call)}.`);
}

async function remove(call: Call, name: string) {
  const { api, print } = call;
  const [folder, user] = [await folderOf(call), await findUser(api, name)];
  await (folder
    ? api.send('removeFolderMember', { params: { ...folder, ...user } })
    : api.send('removeTenantMember', { params: user }));
  print.line({ ...folder, ...user }, `Removed ${name} as a member of ${placeOf(call)}.`);
}

export function addMemberCommands(root: CommandGroup): void {
  const members = root.group('member', 'Give users roles in a folder, or in the whole tenant');
  const commands = [
    members
      .command('set <user>', 'Add a member, or replace their roles', set)
      .option('--role <name>', 'Such as "Automation User", which may call agents; may be repeated', repeated)
      .option('--no-role', 'Access to the folder and nothing more'),
    members.command('list', 'List members and their roles', list),
    members.command('remove <user>', 'Remove a member', remove),
  ];
  for (const command of commands) {
    command
      .addOption(folderOption())
      .addOption(new Option('--whole-tenant', 'The tenant instead of one folder').conflicts('folder'));
  }
}
