import { Command } from 'commander';
import type { RecoverFlags } from './recover.js';
import { flagOf, SETTING_NAMES, SETTINGS, variableOf } from './setting-table.js';
import type { Flags } from './settings.js';

// The server's modules are loaded only by the commands that run it, which keeps the client commands quick to start.
const program = new Command('gatehouse').description('A gateway for the Agent2Agent (A2A) protocol');

const serve = program
  .command('serve')
  .description('Run the gateway in the foreground')
  .addHelpText('after', `\nEach flag is also a variable: --data-dir is ${variableOf('dataDir')}.`)
  .action(async (flags: Flags) => (await import('./serve.js')).serve(flags));
for (const name of SETTING_NAMES) {
  const { placeholder, description, fallback } = SETTINGS[name];
  serve.option(`${flagOf(name)} <${placeholder}>`, fallback ? `${description} (default: ${fallback})` : description);
}

program
  .command('recover')
  .description("Issue a new administrator's token, offline, when the last one is lost")
  .option('--data-dir <directory>', `${SETTINGS.dataDir.description} (default: ./data)`)
  .option('--org <name>', 'Organization', 'default')
  .option('--tenant <name>', 'Tenant', 'default')
  .option('--user <name>', 'User to create or enable, and make an administrator', 'admin')
  .action(async (flags: RecoverFlags) => (await import('./recover.js')).recover(flags));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`gatehouse: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
