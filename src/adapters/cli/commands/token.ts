import { Option } from 'commander';
import type { ItemOf } from '../api-client.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findIdentity, findToken } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';

type Call = Invocation<{ readonly user?: string; readonly expiresAt?: string }>;

export const TOKEN_COLUMNS: Columns<ItemOf<'listTokens'>> = {
  NAME: ({ name }) => name,
  CREATED: ({ createdAt }) => toSeconds(createdAt),
  EXPIRES: ({ expiresAt }) => toSeconds(expiresAt ?? 'never'),
  ID: ({ id }) => id,
};

export const expiryOption = (): Option =>
  new Option('--expires-at <time>', 'A date, or a time with its zone, such as 2030-01-31T09:00:00Z');

async function add({ api, flags: { user, expiresAt }, print }: Call, name: string) {
  const issued = await api.send('issueToken', {
    params: await findIdentity(api, user, ['user']),
    body: { name, expiresAt },
  });
  const until = issued.expiresAt === null ? '' : `, good until ${toSeconds(issued.expiresAt)}`;
  print.token(issued, issued.token, `${user ?? 'your own user'}${until}`);
}

async function list({ api, flags, print }: Call) {
  print.table(await api.list('listTokens', { params: await findIdentity(api, flags.user, ['user']) }), TOKEN_COLUMNS);
}

async function revoke({ api, flags, print }: Call, token: string) {
  const params = await findToken(api, flags.user, token);
  await api.send('revokeToken', { params });
  print.line(params, `Revoked the token ${token}.`);
}

export function addTokenCommands(root: CommandGroup): void {
  const tokens = root.group('token', 'Manage personal access tokens');
  const commands = [
    tokens.command('add <name>', 'Issue a token, and print it once', add).addOption(expiryOption()),
    tokens.command('list', 'List tokens', list),
    tokens.command('revoke <name>', 'Revoke a token by its name or id, and end its open calls', revoke),
  ];
  for (const command of commands) command.option('--user <user>', 'Whose, by name or id (default: your own)');
}
