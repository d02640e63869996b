import { Option, type Command } from 'commander';
import type { Environment } from '../../../application/environment.js';
import { ApiClient } from '../api-client.js';
import type { Anonymous, CommandGroup, Invocation } from '../command-group.js';
import { readTarget } from '../target.js';
import type { ReplayFlags } from './audit-replay.js';
import { printVerdict, verifyFile, verifyLive, type VerifyFlags } from './audit-verify.js';
import { filtersOf, reachOf, withFilters, withReach, type FilterFlags, type ReachFlags } from './history-flags.js';
import { readExport } from './read-export.js';

/** Verification of a store on this machine, which is beyond a client. */
export interface StoreVerification<Flags> {
  readonly withFlags: (command: Command) => Command;
  readonly isAskedFor: (flags: Flags, environment: Environment) => boolean;
  readonly run: (flags: Flags & VerifyFlags) => Promise<Parameters<typeof printVerdict>[1]>;
}

async function connected<Flags>({ environment, ...invocation }: Anonymous<Flags>): Promise<Invocation<Flags>> {
  return { ...invocation, api: new ApiClient(await readTarget(invocation.flags, environment), invocation.terminal) };
}

async function exportHistory(invocation: Invocation<FilterFlags & ReachFlags & { csv?: true }>) {
  const { api, flags, terminal } = invocation;
  const filters = { ...(await filtersOf(invocation)), ...(await reachOf(invocation)), subjectId: flags.subject };
  let mark = flags.csv ? '\ufeff' : '';
  const lines = (some: readonly string[]) => {
    terminal.write(mark + some.map((line) => `${line}\n`).join(''));
    mark = '';
  };
  await readExport(terminal, api.download('exportHistory', { query: { ...filters, format: flags.csv && 'csv' } }), {
    lines,
  });
}

async function publicKey({ api, flags, print }: Invocation<{ all?: true }>) {
  const keys = await api.send('getPublicKey', {});
  print.lines(keys, [keys.publicKey, ...(flags.all ? keys.earlierKeys : [])].join('').trim().split('\n'));
}

async function checkpoint({ api, print }: Invocation) {
  const signed = await api.send('getCheckpoint', {});
  print.line(signed, signed.checkpoint);
}

const namesFile = ({ file, publicKey }: VerifyFlags): boolean => (file ?? publicKey) !== undefined;

const withFile = (command: Command, conflicts: string[]): Command =>
  command
    .addOption(new Option('--file <file>', 'An export, in place of the gateway').conflicts(conflicts))
    .option('--public-key <file>', 'The key that the export must be signed with');

export function addAuditCommands<Flags>(root: CommandGroup, store: StoreVerification<Flags>): void {
  async function verify(invocation: Anonymous<Flags & VerifyFlags>) {
    const { flags, environment } = invocation;
    if (namesFile(flags)) await verifyFile(invocation);
    else if (store.isAskedFor(flags, environment)) printVerdict(invocation, await store.run(flags));
    else await verifyLive(await connected(invocation));
  }

  async function replay(invocation: Anonymous<ReplayFlags>) {
    const { replayFile, replayLive } = await import('./audit-replay.js');
    await (namesFile(invocation.flags) ? replayFile(invocation) : replayLive(await connected(invocation)));
  }

  const audit = root.group('audit', 'Prove, export and replay the history');
  withFile(
    store.withFlags(
      audit.anonymous('verify', "Check the gateway's history, an export, or a store on this machine", verify),
    ),
    ['checkpoint', 'dataDir', 'database', 'eventStore'],
  );
  audit.command('checkpoint', 'Print a signed checkpoint of the history so far, to keep', checkpoint);
  audit
    .command('public-key', 'Print the key that exports and checkpoints are signed with', publicKey)
    .option('--all', 'Also those from before a rotation, which may have leaked');
  withFilters(withReach(audit.command('export', 'Print a signed export of all that you audit', exportHistory))).option(
    '--csv',
    'For a spreadsheet, in place of JSON Lines',
  );
  withFile(withReach(audit.anonymous('replay', 'Print a timeline, and the state that it leads to', replay)), [
    'folder',
    'installation',
  ]).option('--at <time>', 'Stop at this time, with its zone, or at the start of this date in UTC');
}
