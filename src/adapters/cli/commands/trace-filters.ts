import type { Command } from 'commander';
import { AgentId } from '../../../domain/names.js';
import type { ApiClient } from '../api-client.js';
import { folderOption, type Invocation } from '../command-group.js';
import { findEitherAgent } from '../find-deployment.js';
import { findFolder } from '../find.js';

export type ScopeFlags = Readonly<Partial<Record<'agent' | 'from' | 'to', string>> & { limit: string }>;

/** The flags that lists and statistics share. */
export const withScopeFlags = (command: Command, limit: number): Command =>
  command
    .option('--agent <agent>', 'Only this remote or deployed agent, by slug, name or id')
    .addOption(folderOption('Only this folder, by name or key'))
    .option('--from <time>', 'From this date, or time with its zone')
    .option('--to <time>', 'Up to this one')
    .option('--limit <number>', 'How many at most', String(limit));

/** An agent that was removed has only its id left. */
async function agentIdOf(api: ApiClient, agent: string): Promise<string> {
  if (AgentId.is(agent)) return agent;
  const params = await findEitherAgent(api, agent);
  return 'deploymentId' in params ? params.deploymentId : (await api.send('getAgent', { params })).id;
}

export const scopeOf = async ({ api, flags: { agent, folder, from, to } }: Invocation<ScopeFlags>) => ({
  from,
  to,
  ...(folder !== undefined && (await findFolder(api))),
  agentId: agent === undefined ? undefined : await agentIdOf(api, agent),
});

export const agentCell = (of: Partial<Record<'agentSlug' | 'agentName' | 'agentId', string | null>>) =>
  of.agentSlug ?? of.agentName ?? of.agentId;
