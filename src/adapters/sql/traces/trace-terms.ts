// What the inverted index knows of a block, and what a search asks of it. A term is a hash of a subject (the tenant, a
// folder, an agent, a caller, or a caller of an agent) together with a facet (a method, an outcome, and so on). Terms
// for the two apart would find every block where one call had the subject and another the facet, so that an agent's
// failures would cost more to list the longer it had gone without any. The hashes are part of the stored format.
import type { Trace, TraceQuery } from '../../../application/ports/trace-store.js';

/** A number below 2^30. A block that has the term may still lack the trace. */
export type Term = number;

function hashOf(text: string, seed = 0x1c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

function join(first: number, second: number): Term {
  const mixed = Math.imul(first ^ (first >>> 15), 0x2c1b3c6d) ^ second;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) >>> 2;
}

/** These lowest bits of a term depend on its subject alone, so that an index can keep a subject's terms together. */
export const SUBJECT_BITS = 8;
const SUBJECT_MASK = 2 ** SUBJECT_BITS - 1;
const termOf = (subject: number, mark: number): Term =>
  (join(subject, mark) & ~SUBJECT_MASK) | ((subject >>> 16) & SUBJECT_MASK);

const ID_FIELDS = ['traceId', 'taskId', 'contextId'] as const;
const idTerm = (tenant: number, field: number, id: string): Term => join(hashOf(id, tenant), field);

type Facets = Pick<TraceQuery, 'kind' | 'outcome' | 'failed' | 'guardrail'> & { readonly method?: string | null };

/** The hashes of those that are given. */
const facetsOf = ({ kind, method, outcome, failed, guardrail }: Facets): number[] =>
  [kind, method, failed === false ? (outcome ?? 'OK') : outcome, failed ? '' : undefined, guardrail].flatMap(
    (value, field) => (typeof value === 'string' ? hashOf(value, field + 1) : []),
  );

/**
 * Most traces are of a message that went well. One term for each subject says all there is to say of those, so the
 * facets add nothing to the cost of such a call.
 */
const USUAL = new Map<string | null, number>(
  ['message/send', 'message/stream', 'SendMessage', 'SendStreamingMessage'].map((method) => [method, hashOf(method)]),
);
const UNUSUAL = hashOf('unusual');

function marksOf({ kind, method, outcome, guardrails }: Trace): number[] {
  const usual = kind === 'call' && outcome === 'OK' && !guardrails?.length ? USUAL.get(method) : undefined;
  if (usual !== undefined) return [usual];
  const fired = (guardrails ?? []).flatMap(({ name }) => facetsOf({ guardrail: name }));
  return [UNUSUAL, ...facetsOf({ kind, method, outcome, failed: outcome !== 'OK' }), ...fired];
}

export function termsOf(traces: readonly Trace[]): Term[] {
  const terms = new Set<Term>();
  let [last, tenant, folder]: [Trace | undefined, number, number] = [undefined, 0, 0];
  for (const trace of traces) {
    if (trace.tenantId !== last?.tenantId || trace.folderKey !== last.folderKey) {
      tenant = hashOf(trace.tenantId);
      folder = hashOf(trace.folderKey ?? '', tenant);
    }
    last = trace;
    const [agent, caller] = [hashOf(trace.agentId ?? '', tenant), hashOf(trace.callerId, tenant)];
    for (const mark of marksOf(trace)) {
      terms.add(termOf(tenant, mark)).add(termOf(folder, mark)).add(termOf(agent, mark)).add(termOf(caller, mark));
      terms.add(termOf(join(agent, caller), mark));
    }
    ID_FIELDS.forEach((name, field) => {
      const id = trace[name];
      if (id !== null) terms.add(idTerm(tenant, field, id));
    });
  }
  return [...terms];
}

export interface Sought {
  /** A block must have one term of each list. */
  readonly terms: readonly (readonly Term[])[];
  /** Whether few blocks are likely to. */
  readonly isRare: boolean;
}

/** Each entry is a choice of subjects. An agent is in one folder, so the folders add nothing to it. */
function subjectsOf({ folderKeys, agentId, callerId }: TraceQuery, tenant: number): number[][] {
  const [agent, caller] = [agentId, callerId].map((id) => (id === undefined ? undefined : hashOf(id, tenant)));
  if (agent !== undefined) return [[caller === undefined ? agent : join(agent, caller)]];
  const folders = folderKeys ? [folderKeys.map((key) => hashOf(key, tenant))] : [];
  return caller !== undefined ? [[caller], ...folders] : folderKeys ? folders : [[tenant]];
}

export function soughtBy(query: TraceQuery): Sought {
  const tenant = hashOf(query.tenantId);
  for (const [field, name] of ID_FIELDS.entries()) {
    const id = query[name];
    if (id !== undefined) return { terms: [[idTerm(tenant, field, id)]], isRare: true };
  }

  const { kind = 'call', outcome = 'OK', failed, guardrail, method } = query;
  const mayBeUsual = kind === 'call' && outcome === 'OK' && !failed && guardrail === undefined;
  const usual = [...USUAL].flatMap(([name, mark]) => (mayBeUsual && (method ?? name) === name ? mark : []));
  const facets = facetsOf(query);
  const terms = subjectsOf(query, tenant).flatMap((subjects) =>
    (facets.length > 0 ? facets : [UNUSUAL]).map((facet) =>
      subjects.flatMap((subject) => [...usual, facet].map((mark) => termOf(subject, mark))),
    ),
  );
  return { terms, isRare: false };
}
