import { commaList, type CommandGroup, type Invocation } from '../command-group.js';

type Call = Invocation<{ readonly permission: readonly string[] }>;

async function add({ api, flags, print }: Call, name: string) {
  const role = await api.send('createRole', { body: { name, permissions: flags.permission } });
  print.line(role, `Created the role ${role.name}, with ${role.permissions.join(', ') || 'no permissions'}.`);
}

async function edit({ api, flags, print }: Call, roleName: string) {
  const role = await api.send('changeRole', { params: { roleName }, body: { permissions: flags.permission } });
  print.line(role, `The role ${role.name} now has ${role.permissions.join(', ') || 'no permissions'}.`);
}

export function addRoleCommands(root: CommandGroup): void {
  const roles = root.group('role', 'Manage roles');

  for (const command of [
    roles.command('add <name>', 'Create a custom role', add),
    roles.command('edit <role>', "Replace a custom role's permissions", edit),
  ]) {
    command.requiredOption('--permission <list>', 'Such as MCPServers.View,Traces.View; may be repeated', commaList);
  }

  roles.command('list', 'List roles and their permissions', async ({ api, print }) => {
    print.table(await api.list('listRoles', {}), {
      NAME: ({ name }) => name,
      'BUILT IN': ({ builtIn }) => builtIn,
      PERMISSIONS: ({ permissions }) => permissions,
    });
  });

  roles.command('remove <role>', 'Delete a custom role that nobody holds', async ({ api, print }, roleName) => {
    await api.send('deleteRole', { params: { roleName } });
    print.line({ roleName }, `Removed the role ${roleName}.`);
  });
}
