import type { Command } from 'commander';
import type { StoreVerification } from '../../adapters/cli/commands/audit.js';
import { variable } from '../../application/environment.js';
import { flagOf, SETTINGS, variableOf } from '../settings/table.js';
import type { CopyFlags } from './copy.js';
import type { StoreFlags } from './job.js';
import type { RebuildFlags } from './rebuild.js';
import type { RecoverFlags } from './recover.js';
import type { RekeyFlags } from './rekey.js';

const ACCEPT_LOSS = ['--accept-loss', 'Go on although events are missing, and record that in the history'] as const;
const CHECKPOINT = [
  '--checkpoint <file>',
  'Checkpoints that were kept away from the store, such as a server log',
] as const;

const STORE_SETTINGS = ['dataDir', 'database', 'eventStore'] as const;

function withStoreFlags(command: Command, hasDefault = true): Command {
  for (const setting of STORE_SETTINGS) {
    const { placeholder, description: text, fallback } = SETTINGS[setting];
    const shown = hasDefault && fallback ? `${text} (default: ${fallback})` : text;
    command.option(`${flagOf(setting)} <${placeholder}>`, shown);
  }
  return command;
}

const offline = (parent: Command, name: string, description: string): Command =>
  withStoreFlags(parent.command(name).description(description));

/** Unlike the other commands here, it may run beside the server. */
export const storeVerification: StoreVerification<StoreFlags> = {
  withFlags: (command) => withStoreFlags(command, false).option(...CHECKPOINT),
  isAskedFor(flags, environment) {
    const isSet = (name: string) => [name, `${name}_FILE`].some((each) => variable(environment, each) !== undefined);
    if (STORE_SETTINGS.some((setting) => flags[setting] !== undefined)) return true;
    return !isSet('GATEHOUSE_URL') && STORE_SETTINGS.some((setting) => isSet(variableOf(setting)));
  },
  run: async (flags) => (await import('./verify.js')).verify(flags),
};

/** The commands that open the stores themselves. They need the server stopped. */
export function addOfflineCommands(program: Command): void {
  offline(program, 'recover', "Issue a new administrator's token, offline, when the last one is lost")
    .option('--org <name>', 'Organization', 'default')
    .option('--tenant <name>', 'Tenant', 'default')
    .option('--user <name>', 'User to create or enable, and make an administrator', 'admin')
    .action(async (flags: RecoverFlags) => (await import('./recover.js')).recover(flags));

  const store = program.command('store').description('Move or mend the store, offline');
  offline(store, 'copy', 'Copy an installation to an empty store, and leave the source as it is')
    .option('--to-database <url>', 'PostgreSQL to copy to (GATEHOUSE_TO_DATABASE)')
    .option('--to-data-dir <directory>', 'Or a data directory')
    .option('--to-event-store <url>', 'EventStoreDB for the events of the copy (GATEHOUSE_TO_EVENT_STORE)')
    .action(async (flags: CopyFlags) => (await import('./copy.js')).copy(flags));
  offline(store, 'rebuild', 'Make the event index and the bookmark again from the log')
    .option(...CHECKPOINT)
    .option(...ACCEPT_LOSS)
    .action(async (flags: RebuildFlags) => (await import('./rebuild.js')).rebuild(flags));

  const key = program.command('key').description('Change the master key, offline');
  offline(key, 'rotate', 'Change the master key to GATEHOUSE_NEW_MASTER_KEY, or to a generated one').action(
    async (flags: StoreFlags) => (await import('./rotate.js')).rotate(flags),
  );
  offline(key, 'rekey', 'Go on under a new master key after losing the old one, without the stored secrets')
    .option('--confirm', 'Give up the stored secrets')
    .option(...CHECKPOINT)
    .option(...ACCEPT_LOSS)
    .action(async (flags: RekeyFlags) => (await import('./rekey.js')).rekey(flags));
}
