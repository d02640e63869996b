import type { StatisticsQuery, Trace, TraceQuery, TraceStore } from '../../../application/ports/trace-store.js';

export type Filter = Partial<Record<keyof TraceQuery, unknown>>;

export const DAY_MS = 86_400_000;

export async function appendAll(store: TraceStore, traces: readonly Trace[]): Promise<void> {
  const appends: Promise<void>[] = [];
  for (let from = 0; from < traces.length; from += 50) appends.push(store.append(traces.slice(from, from + 50)));
  store.flush?.();
  await Promise.all(appends);
}

export const pageOf = (store: TraceStore, filter: Filter) =>
  store.list({ tenantId: 'tenant', limit: 700, ...filter } as TraceQuery);

export async function listAll(store: TraceStore, filter: Filter = {}): Promise<Trace[]> {
  const items: Trace[] = [];
  let cursor: string | undefined;
  do {
    const page = await pageOf(store, { ...filter, cursor });
    if (!page) throw new Error('The store refused a cursor that it had given out');
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items;
}

export const statisticsOf = (store: TraceStore, more: Partial<Record<keyof StatisticsQuery, unknown>> = {}) =>
  store.statistics({
    ...{ tenantId: 'tenant', from: 0, to: 60 * DAY_MS, per: 'agent', offset: 0, limit: 1000 },
    ...more,
  } as StatisticsQuery);
