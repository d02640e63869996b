import type { CommandGroup, Invocation } from '../command-group.js';
import { findUser } from '../find.js';

async function list({ api, flags: { search }, print }: Invocation<{ search?: string }>) {
  const users = await api.list('listUsers', { query: { search } });
  print.table(users, { NAME: ({ name }) => name, ACTIVE: ({ isActive }) => isActive, ID: ({ id }) => id });
}

const switchTo =
  (isActive: boolean) =>
  async ({ api, print }: Invocation, name: string) => {
    const user = await api.send('switchUser', { params: await findUser(api, name), body: { isActive } });
    print.line(user, `${isActive ? 'Enabled' : 'Disabled'} the user ${user.name}.`);
  };

export function addUserCommands(root: CommandGroup): void {
  root.command('whoami', 'Show whom your token stands for', async ({ api, print }) => {
    const me = await api.send('whoAmI', {});
    const { url, org, tenant } = api.target;
    print.fields(me, { User: me.name, Id: me.id, Gateway: url, Tenant: `${org}/${tenant}`, 'Tenant roles': me.roles });
  });

  const users = root.group('user', 'Manage users');
  users.command('add <name>', 'Create a user', async ({ api, print }, name) => {
    const user = await api.send('createUser', { body: { name } });
    print.line(user, `Created the user ${user.name}.`);
  });
  users.command('list', 'List users', list).option('--search <text>', 'Only those with this in their name');
  users.command('on <user>', 'Enable a user', switchTo(true));
  users.command('off <user>', "Refuse a user's tokens, and end their open calls", switchTo(false));
}
