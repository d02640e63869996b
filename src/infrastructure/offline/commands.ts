import type { Command } from 'commander';
import type { StoreVerification } from '../../adapters/cli/commands/audit.js';
import { variable } from '../../application/environment.js';
import { adaptersOption } from '../library/adapters-option.js';
import { flagOf, SETTINGS, variableOf } from '../settings/table.js';
import type { BackupFlags } from './backup.js';
import type { StoreFlags } from './job.js';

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
  return command.addOption(adaptersOption());
}

/** As they come from the command line. */
type Written<Flags> = Omit<Flags, 'adapters'> & { readonly adapters?: string };

/** Loads a command, and the adapters that its flags name, only when it is run. */
const running =
  <Flags extends StoreFlags, Result>(load: () => Promise<(flags: Flags) => Promise<Result>>) =>
  async (flags: Written<Flags>): Promise<Result> => {
    const [run, { withAdaptersIn }] = await Promise.all([load(), import('../library/adapter-module.js')]);
    return withAdaptersIn(flags.adapters, (adapters) => run({ ...flags, adapters } as Flags));
  };

const offline = (parent: Command, name: string, description: string): Command =>
  withStoreFlags(parent.command(name).description(description));

/** Unlike the other commands here, it may run beside the server. */
export const storeVerification: StoreVerification<Written<StoreFlags>> = {
  withFlags: (command) => withStoreFlags(command, false).option(...CHECKPOINT),
  isAskedFor(flags, environment) {
    const isSet = (name: string) => [name, `${name}_FILE`].some((each) => variable(environment, each) !== undefined);
    if (STORE_SETTINGS.some((setting) => flags[setting] !== undefined)) return true;
    return !isSet('GATEHOUSE_URL') && STORE_SETTINGS.some((setting) => isSet(variableOf(setting)));
  },
  run: running(async () => (await import('./verify.js')).verify),
};

/** The commands that open the stores themselves. All but `backup` need the server stopped. */
export function addOfflineCommands(program: Command): void {
  offline(program, 'recover', "Issue a new administrator's token, offline, when the last one is lost")
    .option('--org <name>', 'Organization', 'default')
    .option('--tenant <name>', 'Tenant', 'default')
    .option('--user <name>', 'User to create or enable, and make an administrator', 'admin')
    .action(running(async () => (await import('./recover.js')).recover));

  offline(program, 'backup', 'Back a data directory up, while the server runs or not')
    .argument('<directory>', 'A new directory for the backup')
    .option('--no-traces', 'Leave the traces out')
    .action((to: string, flags: Written<Omit<BackupFlags, 'to'>>) =>
      running(async () => (await import('./backup.js')).backup)({ ...flags, to }),
    );
  offline(program, 'restore', 'Restore a backup into a data directory that holds no installation')
    .argument('<directory>', 'The backup')
    .option(...ACCEPT_LOSS)
    .action((from: string, flags: Written<StoreFlags>) =>
      running(async () => (await import('./restore.js')).restore)({ ...flags, from }),
    );

  const store = program.command('store').description('Move or mend the store, offline');
  offline(store, 'copy', 'Copy an installation to an empty store, and leave the source as it is')
    .option('--to-database <url>', 'PostgreSQL to copy to (GATEHOUSE_TO_DATABASE)')
    .option('--to-data-dir <directory>', 'Or a data directory')
    .option('--to-event-store <url>', 'EventStoreDB for the events of the copy (GATEHOUSE_TO_EVENT_STORE)')
    .option('--to-adapters <module>', 'Or a module with the event store of the copy')
    .action(running(async () => (await import('./copy.js')).copy));
  offline(store, 'rebuild', 'Make the event index and the bookmark again from the log')
    .option(...CHECKPOINT)
    .option(...ACCEPT_LOSS)
    .action(running(async () => (await import('./rebuild.js')).rebuild));

  const key = program.command('key').description('Change the master key, offline');
  offline(key, 'rotate', 'Change the master key to GATEHOUSE_NEW_MASTER_KEY, or to a generated one').action(
    running(async () => (await import('./rotate.js')).rotate),
  );
  offline(key, 'rekey', 'Go on under a new master key after losing the old one, without the stored secrets')
    .option('--confirm', 'Give up the stored secrets')
    .option(...CHECKPOINT)
    .option(...ACCEPT_LOSS)
    .action(running(async () => (await import('./rekey.js')).rekey));
}
