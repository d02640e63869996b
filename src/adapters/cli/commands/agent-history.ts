import type { Command } from 'commander';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import { warn } from './agent-report.js';
import { agentFields } from './agent-views.js';
import { asOfIn, withAsOf, type AsOfFlags } from './history-flags.js';
import { pastCommands } from './time-travel.js';

async function show(invocation: Invocation<AsOfFlags>, name: string) {
  const { api, flags, print } = invocation;
  const agent = await api.send('getAgent', { params: await findAgent(api, name), query: asOfIn(flags) });
  print.fields(agent, agentFields(agent));
  warn(invocation, agent);
}

export const showAgentCommand = (agent: CommandGroup): Command =>
  withAsOf(agent.command('show <agent>', 'Show an agent, as it is or as it was', show));

export const agentHistoryCommands = (agent: CommandGroup): Command[] => pastCommands(agent, 'agent', findAgent);
