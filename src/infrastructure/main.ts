import { createRequire } from 'node:module';
import { CommandGroup } from '../adapters/cli/command-group.js';
import { addAuditCommands } from '../adapters/cli/commands/audit.js';
import { addClientCommands, failureLine, newProgram } from '../adapters/cli/program.js';
import { processStreams } from '../adapters/cli/terminal.js';
import { adaptersOption } from './library/adapters-option.js';
import { addOfflineCommands, storeVerification } from './offline/commands.js';
import { addConnectCommand } from './relay/command.js';
import type { ServeFlags } from './serve.js';
import { flagOf, SETTING_NAMES, SETTINGS, variableOf } from './settings/table.js';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

// The server's modules are loaded only by the commands that run it, which keeps the client commands quick to start.
const program = newProgram()
  .version(version, '--version', 'Print the version')
  // Some commands have a --version of their own.
  .enablePositionalOptions()
  .commandsGroup('Run on this machine:');

const serve = program
  .command('serve')
  .description('Run the gateway in the foreground')
  .addHelpText('after', `\nEach flag is also a variable: --data-dir is ${variableOf('dataDir')}.`)
  .action(async (flags: ServeFlags) => (await import('./serve.js')).serve(flags));
for (const name of SETTING_NAMES) {
  const { placeholder, description, fallback } = SETTINGS[name];
  serve.option(`${flagOf(name)} <${placeholder}>`, fallback ? `${description} (default: ${fallback})` : description);
}
serve.addOption(adaptersOption());

addOfflineCommands(program);

program
  .command('demo')
  .description('Show a first call, on a throwaway gateway')
  .action(async () => (await import('./demo/demo.js')).demo());

program
  .command('sample-agent')
  .description('Run a small A2A agent on loopback, to have one to register')
  .option('--port <number>', SETTINGS.port.description, '8701')
  .addHelpText('after', '\nIf SAMPLE_AGENT_KEY is set, the agent requires it as a bearer token.')
  .action(async (flags: { port: string }) => (await import('./demo/run-sample-agent.js')).runSampleAgent(flags));

const surroundings = { environment: process.env, streams: processStreams };
addClientCommands(program.commandsGroup('Talk to a gateway:'), surroundings);
addConnectCommand(program);
addAuditCommands(new CommandGroup(program, surroundings), storeVerification);

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(failureLine(error instanceof Error ? error.message : String(error)));
  process.exitCode = 1;
}
