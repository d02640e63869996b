import type { EventStore, StoredEvent } from '../ports/event-store.js';
import { logPages } from './log-pages.js';

/** Well below what any store takes in one commit. */
const MAX_COMMIT_LENGTH = 200_000;
const MAX_COMMIT_EVENTS = 200;

/** Consecutive events of one stream share a commit. */
async function commitInOrder(store: EventStore, events: readonly StoredEvent[]): Promise<void> {
  const commits: { stream: string; expected: number; length: number; events: StoredEvent[] }[] = [];
  for (const event of events) {
    const last = commits.at(-1);
    const { stream, revision, text } = event;
    if (
      last?.stream === stream &&
      last.events.length < MAX_COMMIT_EVENTS &&
      (last.length += text.length) < MAX_COMMIT_LENGTH
    ) {
      last.events.push(event);
    } else commits.push({ stream, expected: revision - 1, length: text.length, events: [event] });
  }
  for (const { stream, expected, events: run } of commits) {
    if ((await store.commit(stream, expected, run, [])) === 'conflict')
      throw new Error('Someone else is writing to the target');
  }
}

/** Copies the log in its order. The target may hold its beginning already, from a copy that was cut short, and nothing else. */
export async function copyLog(from: EventStore, to: EventStore, copied: (count: number) => void): Promise<void> {
  const foreign = new Error("The target's event store holds events that are not the source's");
  let isAtEnd = false as boolean;
  let position: string | undefined;
  for await (const page of logPages(from)) {
    const there = isAtEnd ? [] : await to.readAll(position, page.length);
    if (there.some(({ event }, at) => event.hash !== page[at]?.event.hash)) throw foreign;
    position = there.at(-1)?.position;
    isAtEnd = there.length < page.length;

    const rest = page.slice(there.length).map(({ event }) => event);
    if (rest.length > 0) await (to.load ? to.load(rest) : commitInOrder(to, rest));
    copied(page.length);
  }
  if (!isAtEnd && (await to.readAll(position, 1)).length > 0) throw foreign;
}
