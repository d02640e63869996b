import { damage, damaged, type Damage } from '../history/envelope.js';
import type { Journals } from '../history/journals.js';
import type { EventStore } from '../ports/event-store.js';
import type { Books } from './bookkeeper.js';
import { isLastRead, type Ledger } from './ledger.js';

/** What the event says, which proves nothing. */
export const installationNamedIn = (text: string): string | undefined =>
  /"installation":"([\da-f-]{36})"/.exec(text)?.[1];

/** Tells a store that was mixed up with another from one that is damaged. */
export async function mixUp(store: EventStore, installationId: string, events: number): Promise<string | undefined> {
  const [first] = await store.readAll(undefined, 1);
  if (!first) {
    return events > 0
      ? `The event store is empty, but this database was used with one that held ${events} events. Check --event-store`
      : undefined;
  }
  const named = installationNamedIn(first.event.text) ?? installationId;
  return named === installationId ? undefined : 'The event store belongs to another installation than this database';
}

export const BOOKS_ARE_STALE = damage(
  'The log is whole, but its index or the positions of its events have changed. Run gatehouse store rebuild',
);

/** Whether the follower could go on from the ledger's position without passing over events, and has indexed up to there. */
export async function isInPlace(
  { eventStore, followerStore }: Books,
  { events, indexed, last, position, before }: Ledger,
): Promise<boolean> {
  if (events === 0) return true;
  const [[entry], entries] = await Promise.all([eventStore.readAll(before, 1), followerStore.entries(indexed - 1, 1)]);
  return isLastRead({ last, position }, entry) && entries.length > 0;
}

/**
 * A stream's chain does not show events cut from its end, and a token that was revoked there would work again. So
 * each stream must end where the ledger, which goes on from the bookmark, says that it does.
 */
export function disagreement(ledger: Ledger, journals: Journals): Damage | undefined {
  const all = Object.values(journals);
  const folded = new Map(all.flatMap((journal) => journal.ends()));
  for (const [stream, { revision, hash }] of ledger.ends) {
    if (all.every((journal) => journal.keyOf(stream) === undefined)) {
      return damage(`The stream ${stream} was written by a newer version of Gatehouse`);
    }
    const { revision: found = 0, hash: foundHash } = folded.get(stream) ?? {};
    if (found < revision) return damaged({ stream, revision: found + 1 }, 'is missing');
    if (foundHash !== hash) return damaged({ stream, revision: found }, 'is not the one that the log ended with');
    folded.delete(stream);
  }
  const [stream] = folded.keys();
  return stream === undefined ? undefined : damaged({ stream, revision: 1 }, 'is not in its place in the log');
}
