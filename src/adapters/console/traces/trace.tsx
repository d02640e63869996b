import type { ItemOf } from '../api/client.js';
import { Status } from '../ui/badge.js';

export type Trace = ItemOf<'listTraces'>;

export const KINDS: Record<Trace['kind'], string> = {
  call: 'Call to a remote agent',
  inbound: 'Call to a deployed agent',
  tool: 'Tool call',
  card: 'Refused card request',
  change: 'Refused change',
};

export const hasFailed = ({ outcome }: Trace): boolean => outcome !== 'OK';

export const totalMs = ({ gatewayMs, upstreamMs }: Trace): number => gatewayMs + (upstreamMs ?? 0);

type Names = Partial<Pick<Trace, 'agentName' | 'agentSlug'>>;

export const agentNameOf = ({ agentName, agentSlug }: Names): string =>
  agentName ?? `${agentSlug ?? 'A deployment'} (removed)`;

/** What a request was aimed at. */
export const targetOf = (trace: Trace): string =>
  trace.agentId === null ? (trace.kind === 'change' ? KINDS.change : 'No such agent') : agentNameOf(trace);

export const Outcome = ({ trace }: { trace: Trace }) => (
  <Status tone={hasFailed(trace) ? 'bad' : 'good'}>
    {trace.outcome === 'OK'
      ? 'OK'
      : trace.outcome.charAt(0) + trace.outcome.slice(1).toLowerCase().replaceAll('_', ' ')}
  </Status>
);
