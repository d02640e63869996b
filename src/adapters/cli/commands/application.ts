import type { CommandGroup, Invocation } from '../command-group.js';
import { findIdentity, tokenNamed } from '../find.js';
import { expiryOption, TOKEN_COLUMNS } from './token.js';
import { addIdentityCommands } from './user.js';

type Call = Invocation<{ readonly app: string; readonly expiresAt?: string }>;

const findApplication = ({ api, flags }: Call) => findIdentity(api, flags.app, ['app']);

/** The secret alone goes to stdout, so that a script can capture it. */
function printSecret({ terminal, print }: Call, issued: { readonly clientId: string; readonly clientSecret: string }) {
  terminal.remark(`The client id is ${issued.clientId}. This is its secret, which is shown only this once.`);
  print.line(issued, issued.clientSecret);
}

async function add(call: Call, name: string) {
  printSecret(call, await call.api.send('createApplication', { body: { name, expiresAt: call.flags.expiresAt } }));
}

async function addSecret(call: Call, name: string) {
  const [params, body] = [await findApplication(call), { name, expiresAt: call.flags.expiresAt }];
  printSecret(call, await call.api.send('issueClientSecret', { params, body }));
}

async function listSecrets(call: Call) {
  call.print.table(await call.api.list('listClientSecrets', { params: await findApplication(call) }), TOKEN_COLUMNS);
}

async function revokeSecret(call: Call, secret: string) {
  const { api, print } = call;
  const holder = await findApplication(call);
  const tokenId = await tokenNamed('app secret', secret, () => api.list('listClientSecrets', { params: holder }));
  await api.send('revokeClientSecret', { params: { ...holder, tokenId } });
  print.line({ ...holder, tokenId }, `Revoked the secret ${secret}, and the tokens that it got.`);
}

export function addApplicationCommands(root: CommandGroup): void {
  const applications = root.group('app', 'Manage external applications');
  applications
    .command('add <name>', 'Create an application, and print its client secret once', add)
    .addOption(expiryOption());
  addIdentityCommands(applications, 'app');

  const secrets = applications.group('secret', "Rotate an application's client secrets");
  const commands = [
    secrets
      .command('add <name>', 'Add a secret beside the others, and print it once', addSecret)
      .addOption(expiryOption()),
    secrets.command('list', 'List secrets', listSecrets),
    secrets.command('revoke <name>', 'Revoke a secret by its name or id, and end its open calls', revokeSecret),
  ];
  for (const command of commands) command.requiredOption('--app <application>', 'Whose, by name or id');
}
