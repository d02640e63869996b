import { AgentId } from '../../../domain/names.js';
import type { ApiClient, ItemOf } from '../api-client.js';
import { folderOption, wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import { findAgent, findFolder, findUser } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';

type Flags = Readonly<Partial<Record<'agent' | 'caller' | 'traceId' | 'from' | 'to', string>> & { limit: string }>;

const COLUMNS: Columns<ItemOf<'listTraces'>> = {
  AT: ({ at }) => toSeconds(at),
  CALLER: ({ callerName, callerId }) => callerName ?? callerId,
  AGENT: ({ agentSlug }) => agentSlug,
  METHOD: ({ method, kind }) => method ?? kind,
  STATUS: ({ status }) => status,
  OUTCOME: ({ outcome }) => outcome,
  MS: ({ gatewayMs, upstreamMs }) => Math.round(gatewayMs + (upstreamMs ?? 0)),
  TRACE: ({ traceId }) => traceId,
  DETAIL: ({ detail }) => detail,
};

/** An agent that was removed has only its id left. */
const agentIdOf = async (api: ApiClient, agent: string): Promise<string> =>
  AgentId.is(agent) ? agent : (await api.send('getAgent', { params: await findAgent(api, agent) })).id;

async function list({ api, flags, print, terminal }: Invocation<Flags>) {
  const { agent, caller, folder, traceId, from, to } = flags;
  const limit = wholeNumber('--limit', flags.limit);
  const query = {
    traceId,
    from,
    to,
    ...(folder !== undefined && (await findFolder(api))),
    agentId: agent === undefined ? undefined : await agentIdOf(api, agent),
    callerId: caller === undefined ? undefined : (await findUser(api, caller)).identityId,
  };
  const traces = await api.list('listTraces', { query }, limit + 1);
  print.table(traces.slice(0, limit), COLUMNS);
  if (traces.length > limit) terminal.remark(`These are the newest ${limit}. Raise --limit for more.`);
}

export function addTraceCommand(root: CommandGroup): void {
  root
    .command('traces', 'List calls and refusals, newest first', list)
    .option('--trace-id <id>', 'The trace that an error message named')
    .option('--agent <agent>', 'Only this agent, by slug, name or id')
    .option('--caller <user>', 'Only this caller, by name or id')
    .addOption(folderOption('Only this folder, by name or key'))
    .option('--from <time>', 'From this date, or time with its zone')
    .option('--to <time>', 'Up to this one')
    .option('--limit <number>', 'How many at most', '50');
}
