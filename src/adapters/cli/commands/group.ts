import { CommandError } from '../command-error.js';
import type { CommandGroup } from '../command-group.js';
import { folderOf, nowHolds, placeOf, rolesOf, withRoles, withScope, type GrantCall } from './grant-flags.js';

type Call = GrantCall<{ readonly issuer?: string }>;

const mappingsIn = ({ api }: Call, params: { folderKey: string } | undefined) =>
  params ? api.list('listFolderGroupMappings', { params }) : api.list('listTenantGroupMappings', {});

async function list(call: Call) {
  call.print.table(await mappingsIn(call, await folderOf(call)), {
    GROUP: ({ group }) => group,
    ROLES: ({ roles }) => roles,
    ISSUER: ({ issuer }) => issuer,
  });
}

async function set(call: Call, group: string) {
  const { api, flags, print } = call;
  const [body, params] = [{ group, issuer: flags.issuer, roles: rolesOf(call) }, await folderOf(call)];
  const mapping = await (params
    ? api.send('setFolderGroupMapping', { params, body })
    : api.send('setTenantGroupMapping', { body }));
  print.line(mapping, nowHolds(call, `The group ${group}`, mapping.roles));
}

async function remove(call: Call, name: string) {
  const { api, flags, print } = call;
  const folder = await folderOf(call);
  const [mapping, another] = (await mappingsIn(call, folder)).filter(
    ({ group, issuer }) => group === name && issuer === (flags.issuer ?? issuer),
  );
  if (!mapping) throw new CommandError(`There is no group "${name}" in ${placeOf(call)}. See "gatehouse group list".`);
  if (another) throw new CommandError(`More than one issuer has a group "${name}". Name one with --issuer.`);

  const params = { mappingId: mapping.id };
  await (folder
    ? api.send('removeFolderGroupMapping', { params: { ...folder, ...params } })
    : api.send('removeTenantGroupMapping', { params }));
  print.line(mapping, `Removed the group ${name} from ${placeOf(call)}.`);
}

export function addGroupCommands(root: CommandGroup): void {
  const groups = root.group('group', "Give an issuer's groups roles in a folder, or in the whole tenant");
  withScope(groups.command('list', 'List groups and their roles', list));
  for (const command of [
    withRoles(groups.command('set <group>', 'Add a group, named as tokens name it, or replace its roles', set)),
    groups.command('remove <group>', 'Remove a group', remove),
  ]) {
    withScope(command).option('--issuer <url>', 'Whose group, if the tenant has several issuers');
  }
}
