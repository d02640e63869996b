import { batchesOf } from '../../domain/batches.js';
import type { EventStore, LogEntry, LogPosition } from '../ports/event-store.js';

/** With more, the garbage collector has to move much of each page before it is done with. */
const PAGE = 250;

const bySize = (page: readonly LogEntry[]) => batchesOf(page, ({ event }) => event.text.length);

/** The log from that position to its end. The store reads each page while the one before is being worked on. */
export async function* logPages(store: EventStore, after?: LogPosition): AsyncIterable<readonly LogEntry[]> {
  let page = await store.readAll(after, PAGE);
  while (page.length === PAGE) {
    const next = store.readAll(page.at(-1)?.position, PAGE);
    // A reader that stops early never asks for it.
    next.catch(() => undefined);
    yield* bySize(page);
    page = await next;
  }
  yield* bySize(page);
}
