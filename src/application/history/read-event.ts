import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { fromStore, type Attempt } from '../effects.js';
import type { EventStore, StoredEvent } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { damaged, openEnvelope, type Envelope, type Link } from './envelope.js';

/** Reading so few events in between costs less than asking the store again. */
const MAX_GAP = 3;

const keyOf = ({ stream, revision }: Link): string => `${revision} ${stream}`;

/** Stretches of streams that hold all of these events. */
function stretchesOf(links: readonly Link[]) {
  const stretches: { stream: string; first: number; last: number }[] = [];
  const inOrder = links.toSorted((a, b) =>
    a.stream === b.stream ? a.revision - b.revision : a.stream < b.stream ? -1 : 1,
  );
  for (const { stream, revision } of inOrder) {
    const open = stretches.at(-1);
    if (open?.stream === stream && revision - open.last <= MAX_GAP) open.last = revision;
    else stretches.push({ stream, first: revision, last: revision });
  }
  return stretches;
}

/** Reads events back from the store, and checks each. They come in the order of the links. */
export function readEvents(store: EventStore, keys: KeyRing, links: readonly Link[]): Attempt<readonly Envelope[]> {
  const read = async () => {
    const found = new Map<string, StoredEvent>();
    await Promise.all(
      stretchesOf(links).map(async ({ stream, first, last }) => {
        for await (const stored of store.readStream(stream, first - 1, last - first + 1))
          found.set(keyOf(stored), stored);
      }),
    );
    return found;
  };
  return TE.flatMapEither(fromStore(read), (found) =>
    E.traverseArray((link: Link) => {
      const stored = found.get(keyOf(link));
      return stored ? openEnvelope(keys, stored, link) : E.left(damaged(link, 'is missing'));
    })(links),
  );
}
