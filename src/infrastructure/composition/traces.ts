import { hashOfToken } from '../../application/access/authenticate.js';
import type { Trace } from '../../application/ports/trace-store.js';
import { TraceRecorder } from '../../application/traces/trace-recorder.js';
import { namesOf } from '../../application/traces/trace-views.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const TRACE_SERVICES = ['traces', 'metrics'] as const;

async function openExporter(wiring: Wiring<Parts>, otlp: NonNullable<Parts['settings']['otlp']>) {
  const { OtlpExporter } = await import('../../adapters/telemetry/otlp-exporter.js');
  const parts = await wiring.get(['operatorDispatcher', 'directory', 'agentIndex', 'journals', 'log']);
  const names = (trace: Trace) => {
    const { agentSlug, agentName } = namesOf(parts, trace);
    return { tenant: parts.directory.tenantOf(trace.tenantId)?.path ?? null, agent: agentSlug ?? agentName };
  };
  return wiring.closing(new OtlpExporter(otlp, parts.operatorDispatcher, names, parts.log));
}

function scrapersTokenHash({ settings, directory }: Pick<Parts, 'settings' | 'directory'>): string | undefined {
  const [hash, adminHash] = [settings.metricsToken, settings.adminToken].map((token) => token && hashOfToken(token));
  if (hash === undefined || !(hash === adminHash || (directory.principal(hash) ?? directory.client(hash)))) return hash;
  throw new StartupError(
    "GATEHOUSE_METRICS_TOKEN must open nothing else, so it cannot be a user's token or a client secret",
  );
}

export function bindTraces(wiring: Wiring<Parts>): void {
  wiring
    .bind(
      'traces',
      ['traceStore', 'log', 'node', 'settings'],
      async ({ traceStore, log, node, settings: { otlp } }) => {
        // It is opened first so that it closes last, with the recorder's final batch in its queue.
        const exporter = otlp && (await openExporter(wiring, otlp));
        return wiring.closing(new TraceRecorder(traceStore, log, exporter, () => node.peers.length > 0));
      },
    )
    .bind('metrics', ['settings', 'directory', 'traces', 'openCalls', 'follower'], (parts) => ({
      tokenHash: scrapersTokenHash(parts),
      read: async () => (await import('../../adapters/telemetry/prometheus.js')).prometheusText(parts),
    }));
}
