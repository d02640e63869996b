import type { CommandGroup, Invocation } from '../command-group.js';
import { findIdentity, IDENTITIES, type IdentityNoun } from '../find.js';

/** The commands that users and applications have alike. */
export function addIdentityCommands(group: CommandGroup, noun: IdentityNoun): void {
  const { kind, listing, switching } = IDENTITIES[noun];

  async function list({ api, flags: { search }, print }: Invocation<{ search?: string }>) {
    const identities = await api.list(listing, { query: { search } });
    print.table(identities, {
      NAME: ({ name }) => name,
      ACTIVE: ({ isActive }) => isActive,
      ID: ({ id }) => id,
      ...(identities.some(({ issuer }) => issuer) && {
        ISSUER: ({ issuer }) => issuer,
        SUBJECT: ({ subject }) => subject,
      }),
    });
  }

  const switchTo =
    (isActive: boolean) =>
    async ({ api, print }: Invocation, name: string) => {
      const identity = await api.send(switching, { params: await findIdentity(api, name, [noun]), body: { isActive } });
      print.line(identity, `${isActive ? 'Enabled' : 'Disabled'} the ${kind} ${identity.name}.`);
    };

  group.command('list', `List ${kind}s`, list).option('--search <text>', 'Only those with this in their name');
  group.command(`on <${kind}>`, `Enable the ${kind}`, switchTo(true));
  group.command(`off <${kind}>`, `Refuse the ${kind}'s tokens, and end their open calls`, switchTo(false));
}

async function whoAmI({ api, print }: Invocation) {
  const me = await api.send('whoAmI', {});
  const { url, org, tenant } = api.target;
  print.fields(me, {
    [me.kind === 'user' ? 'User' : 'Application']: me.name,
    Id: me.id,
    Gateway: url,
    Tenant: `${org}/${tenant}`,
    'Tenant roles': me.roles,
    Issuer: me.issuer,
    Groups: me.groups,
  });
}

export function addUserCommands(root: CommandGroup): void {
  root.command('whoami', 'Show whom your token stands for', whoAmI);

  const users = root.group('user', 'Manage users');
  users.command('add <name>', 'Create a user', async ({ api, print }, name) => {
    const user = await api.send('createUser', { body: { name } });
    print.line(user, `Created the user ${user.name}.`);
  });
  addIdentityCommands(users, 'user');
}
