import { Command } from 'commander';
import { CommandGroup, type Surroundings } from './command-group.js';
import { addAccessCommands } from './commands/access.js';
import { addAgentCommands } from './commands/agent.js';
import { addAssetCommands } from './commands/asset.js';
import { addCallCommand } from './commands/call.js';
import { addConfigurationCommands } from './commands/configuration.js';
import { addConnectionCommands } from './commands/connection.js';
import { addDeploymentCommands } from './commands/deployment.js';
import { addInstallationCommands } from './commands/installation.js';
import { addRelayCommands } from './commands/relay.js';
import { addTraceCommand } from './commands/traces.js';
import { oneLine } from './text.js';

export const failureLine = (message: string): string => `gatehouse: ${oneLine(message)}\n`;

/** Commander quotes an unknown option whole, and what follows its name may be a secret. */
function usageFailure(message: string): string {
  const cause = message.replace(/^error: /, '').replace(/^(unknown option '(?:--[\w-]*|-.)).*'/s, "$1'");
  const cure = cause.startsWith('too many') ? 'Put quotes around a value with spaces' : 'See --help';
  return failureLine(`${cause.trim().replace(/\.$/, '')}. ${cure}.`);
}

/** The `gatehouse` command, as yet without subcommands. */
export const newProgram = (): Command =>
  new Command('gatehouse')
    .description('A gateway for the Agent2Agent (A2A) protocol')
    .configureOutput({ outputError: (message, write) => write(usageFailure(message)) });

export function addClientCommands(program: Command, surroundings: Surroundings): Command {
  const root = new CommandGroup(program, surroundings);
  addAgentCommands(root);
  addDeploymentCommands(root);
  addCallCommand(root);
  addAssetCommands(root);
  addConnectionCommands(root, surroundings.environment);
  addRelayCommands(root);
  addConfigurationCommands(root, surroundings.environment);
  addTraceCommand(root);
  addAccessCommands(root);
  addInstallationCommands(root);
  return program;
}
