import type { Command } from 'commander';
import { isObject } from '../../../domain/json/parse.js';
import type { ItemOf } from '../api-client.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';
import { warn } from './agent-report.js';
import { agentFields } from './agent-views.js';

function brief(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(brief).join(', ')}]`;
  return isObject(value) ? Object.entries(value).flat().map(brief).join(' ') : String(value);
}

/** A registration sets every field, which no line has room for. */
function changesIn({ revision, changes }: ItemOf<'getAgentHistory'>): string[] {
  const { headers, endpoints, ...rest } = changes;
  const each = (list: unknown, field: string) =>
    Array.isArray(list) ? [...new Set(list.filter(isObject).map((entry) => entry[field]))] : undefined;
  const shown = { ...(revision > 1 && rest), endpoints: each(endpoints, 'url'), headers: each(headers, 'name') };
  return Object.entries(shown).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${brief(value)}`));
}

const HISTORY_COLUMNS: Columns<ItemOf<'getAgentHistory'>> = {
  REV: ({ revision }) => revision,
  AT: ({ at }) => toSeconds(at),
  BY: ({ actor }) => actor.name,
  EVENT: ({ type }) => type,
  CHANGES: changesIn,
};

async function show(invocation: Invocation, name: string) {
  const { api, print } = invocation;
  const agent = await api.send('getAgent', { params: await findAgent(api, name) });
  print.fields(agent, agentFields(agent));
  warn(invocation, agent);
}

async function history({ api, print }: Invocation, name: string) {
  print.table(await api.list('getAgentHistory', { params: await findAgent(api, name) }), HISTORY_COLUMNS);
}

export const showAgentCommand = (agent: CommandGroup): Command => agent.command('show <agent>', 'Show an agent', show);

export const agentHistoryCommands = (agent: CommandGroup): Command[] => [
  agent.command('history <agent>', 'List the changes to an agent, oldest first', history),
];
