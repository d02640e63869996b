import { Option } from 'commander';
import type { Anonymous, CommandGroup } from '../command-group.js';
import type { LoginFlags } from '../login/log-in.js';

// Other commands should not pay for loading an OAuth client.
const load = () => import('../login/log-in.js');

export function addLoginCommands(root: CommandGroup): void {
  root
    .anonymous('login', 'Sign in, and save the login for this gateway', async (invocation: Anonymous<LoginFlags>) =>
      (await load()).logIn(invocation),
    )
    .option('--no-browser', 'Print the link without opening it')
    .option('--port <number>', 'Loopback port that the browser comes back to (default: a free one)')
    .addOption(new Option('--device', 'Sign in on another device, with a code').conflicts('port'))
    .option('--issuer <url>', 'Which issuer, if the tenant has several')
    .addOption(
      new Option('--with-token', 'Save a personal token from standard input').conflicts(['device', 'issuer', 'port']),
    );
  root.anonymous('logout', 'Delete the saved login for this gateway', async (invocation) =>
    (await load()).logOut(invocation),
  );
}
