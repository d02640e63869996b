// An event store: one line of JSON for each commit. It keeps every event in memory too, and syncs on the main thread,
// so it suits a small log.
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import type { EventStore, StoredEvent } from 'a2a-gatehouse';

export function fileEvents(file: string): EventStore {
  const log: StoredEvent[] = [];
  const streams = new Map<string, StoredEvent[]>();
  function remember(event: StoredEvent) {
    if (!streams.has(event.stream)) streams.set(event.stream, []);
    streams.get(event.stream)?.push(event);
    log.push(event);
  }

  // A line with no end is a commit that was cut short, and never acknowledged.
  const lines = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1);
  let size = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
  for (const line of lines) (JSON.parse(line) as StoredEvent[]).forEach(remember);

  return {
    async commit(stream, expected, events) {
      if ((streams.get(stream)?.length ?? 0) !== expected) return 'conflict';
      const line = `${JSON.stringify(events)}\n`;
      truncateSync(file, size);
      appendFileSync(file, line, { flush: true });
      size += Buffer.byteLength(line);
      events.forEach(remember);
      return 'committed';
    },
    async *readStream(stream, after, limit = Infinity) {
      yield* streams.get(stream)?.slice(after, after + limit) ?? [];
    },
    head: async () => (log.length === 0 ? undefined : String(log.length)),
    async readAll(after, limit) {
      const start = Number(after ?? 0);
      return log.slice(start, start + limit).map((event, index) => ({ position: String(start + index + 1), event }));
    },
  };
}
