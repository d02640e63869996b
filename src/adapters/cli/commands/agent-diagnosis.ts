import type { Command } from 'commander';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import { confirmOriginOption, type AgentFlags } from './agent-flags.js';
import { changed, report } from './agent-report.js';

async function refresh(invocation: Invocation<Pick<AgentFlags, 'confirmOrigin'>>, name: string) {
  const { api, flags } = invocation;
  const params = await findAgent(api, name);
  const before = await api.send('getAgent', { params });
  const after = await api.send('refreshAgent', { params, body: { confirmOrigin: flags.confirmOrigin } });
  report(invocation, after, changed(before, after, 'Refreshed'));
}

export const diagnosisCommands = (agent: CommandGroup): Command[] => [
  agent.command('refresh <agent>', "Fetch an agent's card again", refresh).addOption(confirmOriginOption()),
];
