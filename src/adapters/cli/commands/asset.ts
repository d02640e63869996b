import { Option, type Command } from 'commander';
import * as E from 'fp-ts/lib/Either.js';
import type { ReplyOf } from '../../../application/api/routes.js';
import { ASSET_TYPES } from '../../../domain/credentials/asset.js';
import { CommandError } from '../command-error.js';
import { folderOption, type CommandGroup, type Invocation } from '../command-group.js';
import { findFolder } from '../find.js';
import { toSeconds } from '../text.js';
import { givenSecret, secretCell, withSecretFlags } from './secret-flags.js';

type Flags = Readonly<Partial<Record<'value' | 'valueFile' | 'username' | 'description' | 'search', string>>>;
type Call = Invocation<Flags & { readonly type: string }>;

/** Text that is no JSON is sent as it is, and the server says what the type requires. */
function valueOf(type: string, text: string, { username }: Flags): unknown {
  const isLogin = type.endsWith('Credential');
  if (isLogin !== (username !== undefined)) {
    throw new CommandError('--username goes with the types Credential and WindowsCredential, which need it.');
  }
  if (isLogin) return { username, password: text };
  if (type === 'Text' || type === 'Secret') return text;
  return E.getOrElse((): unknown => text)(E.tryCatch((): unknown => JSON.parse(text), String));
}

const find = async ({ api }: Call, asset: string) => ({ ...(await findFolder(api)), asset });

function warn({ terminal }: Call, { name, usedBy }: ReplyOf<'getAsset'>): void {
  for (const { slug } of usedBy.filter(({ isApproved }) => !isApproved)) {
    terminal.remark(
      `Warning: calls to ${slug} fail, since whoever chose its address did not set this value of ${name}. ` +
        `If you trust the addresses in "gatehouse agent show ${slug}", run "gatehouse agent edit ${slug} --approve-secrets ORIGIN".`,
    );
  }
}

async function add(call: Call, name: string) {
  const { api, flags, print } = call;
  const text = await givenSecret('--value', flags.value, flags.valueFile);
  if (text === undefined) throw new CommandError('The asset needs a value. Give --value-file, or --value.');
  const body = { name, type: flags.type, value: valueOf(flags.type, text, flags), description: flags.description };
  const asset = await api.send('createAsset', { params: await findFolder(api), body });
  print.line(asset, `Created ${asset.name}. A header refers to it as %ASSETS/${asset.name}%.`);
  warn(call, asset);
}

async function list({ api, flags: { search }, print }: Call) {
  print.table(await api.list('listAssets', { params: await findFolder(api), query: { search } }), {
    NAME: ({ name }) => name,
    TYPE: ({ type }) => type,
    VALUE: secretCell,
    UPDATED: ({ updatedAt }) => toSeconds(updatedAt),
    DESCRIPTION: ({ description }) => description,
  });
}

async function show(call: Call, name: string) {
  const asset = await call.api.send('getAsset', { params: await find(call, name) });
  call.print.fields(asset, {
    Name: asset.name,
    Type: asset.type,
    Description: asset.description,
    Value: secretCell(asset),
    'Used by': asset.usedBy.map(({ slug }) => slug),
    Revision: asset.revision,
    Updated: toSeconds(asset.updatedAt),
    Id: asset.id,
  });
  warn(call, asset);
}

async function edit(call: Call, name: string) {
  const { api, flags, print } = call;
  const text = await givenSecret('--value', flags.value, flags.valueFile);
  if (text === undefined && (flags.description === undefined || flags.username !== undefined)) {
    throw new CommandError('Give the new value with --value-file or --value, or only a --description.');
  }
  const params = await find(call, name);
  const before = await api.send('getAsset', { params });
  const body = {
    value: text === undefined ? undefined : valueOf(before.type, text, flags),
    description: flags.description,
  };
  const after = await api.send('editAsset', { params, body });
  const users = after.usedBy.map(({ slug }) => slug).join(', ') || 'no agent';
  print.line(
    after,
    `${after.revision === before.revision ? 'Nothing changed in' : 'Changed'} ${after.name}, which is used by ${users}.`,
  );
  warn(call, after);
}

async function remove(call: Call, name: string) {
  const params = await find(call, name);
  const { usedBy } = await call.api.send('getAsset', { params });
  await call.api.send('removeAsset', { params });
  call.print.line(params, `Removed ${name}.`);
  for (const { slug } of usedBy)
    call.terminal.remark(`Warning: a header of ${slug} refers to it, so its calls now fail.`);
}

const withValueFlags = (command: Command): Command =>
  withSecretFlags(command, '--value', 'The value, or a password; JSON for a KeyValueList')
    .option('--username <name>', 'For a Credential or WindowsCredential')
    .option('--description <text>', 'What it is for');

export function addAssetCommands(root: CommandGroup): void {
  const asset = root.group('asset', "Keep the values that agents' headers refer to");
  const type = new Option('--type <type>', 'What it holds').choices(ASSET_TYPES).default('Secret');
  const commands = [
    withValueFlags(asset.command('add <name>', 'Create an asset', add).addOption(type)),
    asset.command('list', 'List assets', list).option('--search <text>', 'Only those that mention this'),
    asset.command('show <name>', 'Show an asset, and the agents that use it', show),
    withValueFlags(asset.command('edit <name>', 'Rotate an asset, from the next call on', edit)),
    asset.command('remove <name>', 'Remove an asset, and erase its values', remove),
  ];
  for (const command of commands) command.addOption(folderOption());
}
