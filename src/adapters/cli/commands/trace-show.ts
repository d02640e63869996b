import type { ReplyOf } from '../../../application/api/routes.js';
import type { ApiClient, ItemOf } from '../api-client.js';
import type { Invocation } from '../command-group.js';
import { Refusal } from '../refusal.js';
import { align, oneLine, type Cell } from '../text.js';
import { agentFields } from './agent-views.js';
import { deploymentFields } from './deployment-views.js';
import { agentCell } from './trace-filters.js';

type Trace = ItemOf<'listTraces'>;
type Fields = Record<string, Cell>;

/** What an agent was at the revision that a request met, or why that cannot be shown. */
type Configuration = { readonly agentId: string; readonly revision: number } & (
  | { readonly agent: ReplyOf<'getAgent'> }
  | { readonly deployment: ReplyOf<'getDeployment'> }
  | { readonly problem: string }
);

const traceFields = (trace: Trace): Fields => ({
  At: trace.at,
  Caller: `${trace.callerName ?? '?'} (${trace.callerId})`,
  Token: trace.tokenIssuedBy === null ? trace.tokenId : `${trace.tokenId}, issued by ${trace.tokenIssuedBy}`,
  Folder: trace.folderKey,
  Agent: trace.agentId && `${agentCell(trace) ?? ''} at revision ${trace.agentRevision ?? '?'}`,
  Method: trace.method,
  A2A: trace.version,
  Task: trace.taskId,
  Context: trace.contextId,
  Outcome: `${trace.outcome} (HTTP ${trace.status})`,
  Detail: trace.detail ?? undefined,
  Credential: trace.credential,
  Guardrails: trace.guardrails?.map(({ name, outcome, found }) =>
    found.length > 0 ? `${name} ${outcome} (${found.join(', ')})` : `${name} ${outcome}`,
  ),
  Time: `${trace.gatewayMs} ms in the gateway, ${trace.upstreamMs ?? 0} ms at the agent`,
  Bytes: `${trace.requestBytes} in, ${trace.replyBytes} out`,
  Span: trace.parentSpanId === null ? trace.spanId : `${trace.spanId}, under ${trace.parentSpanId}`,
});

/** By id, since the slug may have passed to another agent. Only a remote agent has a slug. */
async function served(api: ApiClient, trace: Trace, folderKey: string, id: string, query: { revision: number }) {
  try {
    return trace.agentSlug === null
      ? { deployment: await api.send('getDeployment', { params: { folderKey, deploymentId: id }, query }) }
      : { agent: await api.send('getAgent', { params: { folderKey, slug: id }, query }) };
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}

async function configurationsOf(api: ApiClient, traces: readonly Trace[]): Promise<Configuration[]> {
  const known = new Map<string, Configuration>();
  for (const trace of traces) {
    const { folderKey, agentId, agentRevision: revision } = trace;
    if (folderKey === null || agentId === null || revision === null || known.has(`${agentId} ${revision}`)) continue;
    known.set(`${agentId} ${revision}`, {
      agentId,
      revision,
      ...(await served(api, trace, folderKey, agentId, { revision })),
    });
  }
  return [...known.values()];
}

function section(title: string, fields: Fields, indent = ''): string {
  const lines = align(Object.entries(fields).filter(([, cell]) => cell !== undefined));
  return `${indent}${oneLine(title)}\n${lines.replace(/^(?=.)/gm, `${indent}  `)}`;
}

function configurationSection(each: Configuration): string {
  const titled = (name: string, fields: Fields) =>
    section(`Configuration of ${name} at revision ${each.revision}`, fields);
  if ('agent' in each) return titled(each.agent.slug, agentFields(each.agent));
  if ('deployment' in each) return titled(each.deployment.name, deploymentFields(each.deployment));
  return titled(each.agentId, { 'Not shown': each.problem });
}

export async function showTrace({ api, flags, print, terminal }: Invocation, traceId: string): Promise<void> {
  const trace = await api.send('getTrace', { params: { traceId: traceId.trim() } });
  const { requests } = trace;
  const configurations = await configurationsOf(
    api,
    requests.flatMap((request) => [request, ...request.toolCalls]),
  );
  if (flags.json) print.fields({ ...trace, configurations }, {});
  else {
    const sections = requests.flatMap((request) => [
      section(`Request (${request.kind})`, traceFields(request)),
      ...request.toolCalls.map((call) => section('Tool call', traceFields(call), '  ')),
    ]);
    terminal.write([...sections, ...configurations.map(configurationSection)].join('\n'));
  }
  if (!trace.isComplete) terminal.remark(`There are older ones. See "gatehouse traces --trace-id ${trace.traceId}".`);
}
