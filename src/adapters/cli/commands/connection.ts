import { Option, type Command } from 'commander';
import type { ReplyOf } from '../../../application/api/routes.js';
import type { Environment } from '../../../application/environment.js';
import { CONNECTION_KINDS } from '../../../domain/credentials/connection.js';
import { CommandError } from '../command-error.js';
import { folderOption, type CommandGroup, type Invocation } from '../command-group.js';
import { findFolder } from '../find.js';
import { toSeconds } from '../text.js';
import { confirmOriginOption } from './agent-flags.js';
import { authorizeCommand } from './connection-authorize.js';
import { findConnection } from './find-connection.js';
import { givenSecret, REENTER, withSecretFlags } from './secret-flags.js';

type Connection = ReplyOf<'getConnection'>;
type TextFlag =
  | 'name'
  | 'tokenUrl'
  | 'authorizationUrl'
  | 'clientId'
  | 'clientSecret'
  | 'clientSecretFile'
  | 'clientAuthentication'
  | 'externalId'
  | 'search';
type Flags = Partial<Record<TextFlag, string> & Record<'scope' | 'audience', string | false>>;
type Call = Invocation<Readonly<Flags & { kind: string; personal?: true; confirmOrigin?: string | true }>>;

const orNone = (flag: string | false | undefined) => (flag === false ? null : flag);

async function termsOf(flags: Flags) {
  const { tokenUrl, authorizationUrl, clientId, clientAuthentication, externalId } = flags;
  const clientSecret = await givenSecret('--client-secret', flags.clientSecret, flags.clientSecretFile);
  const asked = { scope: orNone(flags.scope), audience: orNone(flags.audience) };
  return { tokenUrl, authorizationUrl, clientId, clientSecret, clientAuthentication, externalId, ...asked };
}

const stateOf = ({ state, needsReentry }: Connection): string => (needsReentry ? `${state} ${REENTER}` : state);

function report({ print, terminal }: Call, connection: Connection, verb: string): void {
  print.line(connection, `${verb} ${connection.name}. State: ${stateOf(connection)}.`);
  for (const warning of connection.warnings) terminal.remark(`Warning: ${warning}`);
  if (connection.state !== 'RequiresAuthorization') return;
  terminal.remark(
    `Let the provider redirect to ${connection.redirectUri ?? ''}, then run "gatehouse connection authorize ${connection.id}".`,
  );
}

async function add(call: Call, name: string) {
  const { api, flags } = call;
  const body = { name, kind: flags.kind, personal: flags.personal, ...(await termsOf(flags)) };
  report(call, await api.send('createConnection', { params: await findFolder(api), body }), 'Created');
}

async function list({ api, flags: { search }, print }: Call) {
  print.table(await api.list('listConnections', { params: await findFolder(api), query: { search } }), {
    NAME: ({ name }) => name,
    KIND: ({ kind }) => kind,
    PERSONAL: ({ personal }) => personal,
    STATE: stateOf,
    ID: ({ id }) => id,
  });
}

async function show({ api, print }: Call, name: string) {
  const connection = await api.send('getConnection', { params: await findConnection(api, name) });
  print.fields(connection, {
    Name: connection.name,
    Kind: connection.kind,
    Personal: connection.personal,
    State: stateOf(connection),
    Problem: connection.problem ?? connection.warnings[0],
    'Authorization URL': connection.authorizationUrl,
    'Redirect URI': connection.redirectUri,
    'Token URL': connection.tokenUrl,
    'Client id': connection.clientId,
    'Client secret': connection.clientSecret,
    'Client authentication': connection.clientAuthentication,
    Scope: connection.scope,
    Audience: connection.audience,
    'External id': connection.externalId,
    Revision: connection.revision,
    Updated: toSeconds(connection.updatedAt),
    Id: connection.id,
  });
}

async function edit(call: Call, name: string) {
  const { api, flags } = call;
  const body = { name: flags.name, confirmOrigin: flags.confirmOrigin, ...(await termsOf(flags)) };
  if (Object.values(body).every((value) => value === undefined)) {
    throw new CommandError('No change was named. See "gatehouse connection edit --help".');
  }
  report(call, await api.send('editConnection', { params: await findConnection(api, name), body }), 'Saved');
}

const switchTo = (state: 'on' | 'off') => async (call: Call, name: string) => {
  const input = { params: await findConnection(call.api, name), body: { isEnabled: state === 'on' } };
  report(call, await call.api.send('editConnection', input), `Switched ${state}`);
};

async function test(call: Call, name: string) {
  report(
    call,
    await call.api.send('testConnection', { params: await findConnection(call.api, name) }),
    'There is a token for',
  );
}

async function remove({ api, print }: Call, name: string) {
  const params = await findConnection(api, name);
  await api.send('removeConnection', { params });
  print.line(params, `Removed ${name}.`);
}

const withTermFlags = (command: Command): Command =>
  withSecretFlags(command.option('--client-id <id>', "The OAuth client's id"), '--client-secret', 'Its secret')
    .addOption(
      new Option('--client-authentication <how>', 'How to send the secret (at first: basic)').choices([
        'basic',
        'post',
      ]),
    )
    .option('--token-url <url>', "The provider's token endpoint")
    .option('--authorization-url <url>', 'Its authorization endpoint, for the kind authorization-code')
    .option('--scope <scopes>', 'Scopes to ask for, with spaces between them')
    .option('--audience <audience>', 'For a provider that asks which API the token is for')
    .option('--external-id <id>', "The connection's id in Integration Service, for that kind");

export function addConnectionCommands(root: CommandGroup, environment: Environment): void {
  const group = root.group('connection', 'Get fresh OAuth tokens for calls to agents');
  const kind = new Option('--kind <kind>', 'How it gets tokens')
    .choices(CONNECTION_KINDS)
    .default('client-credentials');
  const commands = [
    withTermFlags(group.command('add <name>', 'Create a connection', add).addOption(kind)).option(
      '--personal',
      'Yours alone, instead of shared in the folder',
    ),
    group
      .command('list', 'List shared connections and your own', list)
      .option('--search <text>', 'Only those that mention this'),
    group.command('show <connection>', 'Show a connection', show),
    withTermFlags(group.command('edit <connection>', 'Change a connection; what is not named stays as it is', edit))
      .option('--name <name>', 'A new name')
      .addOption(confirmOriginOption())
      .option('--no-scope', 'Ask for no scope')
      .option('--no-audience', 'Name no audience'),
    authorizeCommand(group, environment),
    group.command('test <connection>', 'Get a token as a call would, and send it nowhere', test),
    group.command('on <connection>', 'Let calls use a connection', switchTo('on')),
    group.command('off <connection>', 'Fail the calls that use a connection, and end its open ones', switchTo('off')),
    group.command('remove <connection>', 'Remove a connection, and erase its secrets and tokens', remove),
  ];
  for (const command of commands) command.addOption(folderOption());
}
