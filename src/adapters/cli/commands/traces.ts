import { Option, type Command } from 'commander';
import type { ItemOf } from '../api-client.js';
import { wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import { findUser } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';
import { agentCell, scopeOf, withScopeFlags, type ScopeFlags } from './trace-filters.js';
import { showTrace } from './trace-show.js';

type Filter = 'caller' | 'traceId' | 'task' | 'context' | 'kind' | 'method' | 'outcome' | 'guardrail';
type ListFlags = ScopeFlags & Readonly<Partial<Record<Filter, string>> & { failed?: true }>;

const COLUMNS: Columns<ItemOf<'listTraces'>> = {
  AT: ({ at }) => at,
  CALLER: ({ callerName, callerId }) => callerName ?? callerId,
  KIND: ({ kind }) => kind,
  AGENT: agentCell,
  METHOD: ({ method }) => method,
  STATUS: ({ status }) => status,
  OUTCOME: ({ outcome }) => outcome,
  MS: ({ gatewayMs, upstreamMs }) => Math.round(gatewayMs + (upstreamMs ?? 0)),
  TRACE: ({ traceId }) => traceId,
  DETAIL: ({ detail }) => detail,
};

async function list(invocation: Invocation<ListFlags>) {
  const { api, flags, print, terminal } = invocation;
  const { caller, traceId, task: taskId, context: contextId, kind, method, outcome, failed, guardrail } = flags;
  const limit = wholeNumber('--limit', flags.limit);
  const query = {
    ...(await scopeOf(invocation)),
    traceId,
    taskId,
    contextId,
    kind,
    method,
    outcome,
    failed,
    guardrail,
    callerId: caller === undefined ? undefined : (await findUser(api, caller)).identityId,
  };
  const traces = await api.list('listTraces', { query }, limit + 1);
  print.table(traces.slice(0, limit), COLUMNS);
  if (traces.length > limit) terminal.remark(`These are the newest ${limit}. Raise --limit for more.`);
}

const listCommand = (parent: CommandGroup, name: string, description: string): Command =>
  withScopeFlags(parent.command(name, description, list), 50)
    .option('--caller <user>', 'Only this caller, by name or id')
    .option('--failed', 'Only those whose outcome is not OK')
    .option('--outcome <code>', 'Only this outcome: OK, AGENT_ERROR or an error code')
    .option('--kind <kind>', 'Only this kind: call, inbound, tool, card or change')
    .option('--method <name>', 'Only this JSON-RPC method, as the caller wrote it')
    .option('--guardrail <name>', 'Only those where this guardrail fired or could not run')
    .option('--task <id>', 'Only this task')
    .option('--context <id>', 'Only this context')
    .option('--trace-id <id>', 'Only this trace');

const roughly = (milliseconds: number | null) => milliseconds && Number(milliseconds.toPrecision(2));

async function statistics(invocation: Invocation<ScopeFlags & { by: string }>) {
  const { api, flags, print, terminal } = invocation;
  const limit = wholeNumber('--limit', flags.limit);
  const query = { ...(await scopeOf(invocation)), by: flags.by };
  const entries = await api.list('getTraceStatistics', { query }, limit + 1);
  print.table(entries.slice(0, limit), {
    ...(flags.by === 'agent' ? { AGENT: agentCell } : { FROM: ({ at = '' }) => toSeconds(at) }),
    CALLS: ({ calls }) => calls,
    FAILURES: ({ failures }) => failures,
    'ERROR RATE': ({ errorRate }) => `${Number((100 * errorRate).toPrecision(3))}%`,
    'P50 MS': ({ p50Ms }) => roughly(p50Ms),
    'P95 MS': ({ p95Ms }) => roughly(p95Ms),
    'P99 MS': ({ p99Ms }) => roughly(p99Ms),
  });
  if (entries.length > limit) terminal.remark(`These are the first ${limit}. Raise --limit for more.`);
}

export function addTraceCommand(root: CommandGroup): void {
  const trace = root.group('trace', 'Look into calls and refusals');
  listCommand(trace, 'list', 'List calls and refusals, newest first');
  trace.command('show <trace-id>', 'Show a trace, its tool calls, and the configuration that served it', showTrace);
  withScopeFlags(
    trace.command('stats', 'Show counts, error rates and latency percentiles', statistics),
    1000,
  ).addOption(new Option('--by <what>', 'A row for each').choices(['agent', 'minute', 'hour', 'day']).default('agent'));
  listCommand(root, 'traces', 'Short for "trace list"');
}
