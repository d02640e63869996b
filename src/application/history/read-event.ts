import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { fromStore, type Attempt } from '../effects.js';
import type { EventStore } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { damaged, openEnvelope, type Envelope, type Link } from './envelope.js';

/** Reads one event back from the store. */
export function readEvent(store: EventStore, keys: KeyRing, link: Link): Attempt<Envelope> {
  const first = async () => {
    for await (const stored of store.readStream(link.stream, link.revision - 1, 1)) return stored;
    return undefined;
  };
  return TE.flatMapEither(fromStore(first), (stored) =>
    stored ? openEnvelope(keys, stored, link) : E.left(damaged(link, 'is missing')),
  );
}
