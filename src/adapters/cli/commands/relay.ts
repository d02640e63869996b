import type { ApiClient, ItemOf } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { repeated, type CommandGroup, type Invocation } from '../command-group.js';
import { findFolder } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';
import { findRelay } from './find-relay.js';

// Not `--folder`, which everywhere else says where a command acts.
type Call = Invocation<{ readonly for?: readonly string[]; readonly name?: string }>;

const keysOf = (api: ApiClient, folders: readonly string[]): Promise<string[]> =>
  Promise.all(folders.map(async (folder) => (await findFolder(api, folder)).folderKey));

async function columnsOf(api: ApiClient): Promise<Columns<ItemOf<'listRelays'>>> {
  const names = new Map<string, string>((await api.list('listFolders', {})).map(({ key, name }) => [key, name]));
  return {
    NAME: ({ name }) => name,
    STATE: ({ isOnline }) => (isOnline ? 'online' : 'offline'),
    CLIENTS: ({ clients }) => clients,
    'LAST CONTACT': ({ lastContactAt }) => lastContactAt && toSeconds(lastContactAt),
    FOLDERS: ({ folderKeys }) => folderKeys.map((key) => names.get(key) ?? key),
    ID: ({ id }) => id,
  };
}

function printToken({ api, print, terminal }: Call, relay: { readonly name: string; readonly token: string }) {
  print.token(relay, relay.token, `the relay ${relay.name}`);
  terminal.remark(
    `Put it in GATEHOUSE_RELAY_TOKEN inside the private network, and run: gatehouse relay connect --url ${api.target.url} --allow <agent's origin>`,
  );
}

async function add(call: Call, name: string) {
  const { api, flags } = call;
  const folderKeys = await keysOf(api, flags.for ?? [api.target.folder]);
  printToken(call, await api.send('createRelay', { body: { name, folderKeys } }));
}

async function list({ api, print }: Call) {
  print.table(await api.list('listRelays', {}), await columnsOf(api));
}

async function edit({ api, flags, print }: Call, relay: string) {
  const { name, for: folders } = flags;
  if (name === undefined && folders === undefined)
    throw new CommandError('No change was named. See "gatehouse relay edit --help".');
  const body = { name, folderKeys: folders && (await keysOf(api, folders)) };
  const after = await api.send('editRelay', { params: await findRelay(api, relay), body });
  print.line(after, `Changed the relay ${after.name}.`);
}

async function rotate(call: Call, relay: string) {
  printToken(call, await call.api.send('rotateRelayToken', { params: await findRelay(call.api, relay) }));
}

async function revoke({ api, print }: Call, relay: string) {
  const params = await findRelay(api, relay);
  await api.send('revokeRelay', { params });
  print.line(params, `Revoked the relay ${relay}.`);
}

export function addRelayCommands(root: CommandGroup): void {
  const relays = root.group('relay', 'Reach agents in private networks');
  relays
    .command('add <name>', 'Create a relay, and print its token once', add)
    .option(
      '--for <folder>',
      'A folder whose agents may use it; may be repeated (GATEHOUSE_FOLDER, default: Shared)',
      repeated,
    );
  relays.command('list', 'List relays, and whether each is online', list);
  relays
    .command('edit <relay>', 'Rename a relay, or replace its folders', edit)
    .option('--name <name>', 'Its new name')
    .option('--for <folder>', 'Each folder whose agents may use it from now on; may be repeated', repeated);
  relays.command('rotate <relay>', "Replace a relay's token, and end the links of the old one", rotate);
  relays.command('revoke <relay>', 'Revoke a relay for good, and end its links and calls', revoke);
}
