import { microsOf, MINUTE_MS, type Trace } from '../../../application/ports/trace-store.js';
import type { Codes, Rollup } from './block-table.js';

/** A bucket is 9% wide, so its middle is within 5% of all that it holds. This is part of the stored format. */
const BUCKETS_PER_DOUBLING = 8;
/** For a call that the gateway refused. Its time, next to none, says nothing of the agent. */
export const UNTIMED = 0;

function bucketOf(trace: Trace): number {
  if (trace.upstreamMicros === null && trace.outcome !== 'OK') return UNTIMED;
  return 1 + Math.floor(Math.log2(Math.max(1, microsOf(trace))) * BUCKETS_PER_DOUBLING);
}

export const microsIn = (bucket: number): number => Math.round(2 ** ((bucket - 0.5) / BUCKETS_PER_DOUBLING));

interface Counts extends Pick<Trace, 'tenantId' | 'folderKey'> {
  readonly calls: Map<number, number>;
  readonly failures: Map<number, number>;
}

/** Calls that are counted, by minute, agent and bucket, and not yet written. */
export class Tally {
  /** How many rollups they make. */
  size = 0;
  readonly #minutes = new Map<number, Map<string, Counts>>();

  add(traces: readonly Trace[]): void {
    for (const trace of traces) {
      const { agentId, kind, tenantId, folderKey } = trace;
      if (agentId === null || kind === 'card' || kind === 'change') continue;
      const minute = Math.floor(trace.at / MINUTE_MS);
      let agents = this.#minutes.get(minute);
      if (!agents) this.#minutes.set(minute, (agents = new Map<string, Counts>()));
      let counts = agents.get(agentId);
      if (!counts) agents.set(agentId, (counts = { tenantId, folderKey, calls: new Map(), failures: new Map() }));

      const bucket = bucketOf(trace);
      const calls = counts.calls.get(bucket) ?? 0;
      if (calls === 0) this.size++;
      counts.calls.set(bucket, calls + 1);
      if (trace.outcome !== 'OK') counts.failures.set(bucket, (counts.failures.get(bucket) ?? 0) + 1);
    }
  }

  /** Empties it, or stops at the first agent past `most` rollups. */
  take(codes: Codes, most = Infinity): Rollup[] {
    const rollups: Rollup[] = [];
    for (const [minute, agents] of this.#minutes) {
      for (const [agentId, { tenantId, folderKey, calls, failures }] of agents) {
        if (rollups.length >= most) return rollups;
        const [agent, tenant, folder] = [codes.codeFor(agentId), codes.codeFor(tenantId), codes.codeFor(folderKey)];
        for (const [bucket, count] of calls)
          rollups.push([minute, agent, bucket, tenant, folder, count, failures.get(bucket) ?? 0]);
        this.size -= calls.size;
        agents.delete(agentId);
      }
      this.#minutes.delete(minute);
    }
    return rollups;
  }
}
