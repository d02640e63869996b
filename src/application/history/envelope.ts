import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Actor } from '../../domain/aggregate.js';
import type { Failure } from '../../domain/failure.js';
import type { Instant } from '../../domain/names.js';
import { sha256 } from '../effects.js';
import type { StoredEvent } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';

/** The stored form of an event. It names no log position, so it stays the same in whichever store it is copied to. */
export interface Envelope {
  readonly id: string;
  readonly type: string;
  readonly schemaVersion: number;
  readonly at: Instant;
  readonly actor: Actor;
  /** The trace id of the request that made the change. */
  readonly correlationId: string;
  readonly installation: string;
  readonly stream: string;
  readonly revision: number;
  readonly entity: { readonly id: string; readonly revision: number };
  /** The hash of the event before this one in the stream. */
  readonly previous: string | null;
  readonly data: Readonly<Record<string, unknown>>;
}

/** Where an event is expected to stand. `previous` is left out when an event is read on its own. */
export type Link = Pick<Envelope, 'stream' | 'revision'> & Partial<Pick<Envelope, 'previous'>>;

export function sealEnvelope(keys: KeyRing, envelope: Envelope): StoredEvent {
  const text = JSON.stringify(envelope);
  const hash = sha256(text);
  return { id: envelope.id, stream: envelope.stream, revision: envelope.revision, text, hash, ...keys.mac(hash) };
}

export type Damage = Extract<Failure, { type: 'HistoryDamaged' }>;

export const damage = (detail: string): Damage => ({ type: 'HistoryDamaged', detail });

export const damaged = ({ stream, revision }: Link, problem: string): Damage =>
  damage(`Event ${revision} of stream ${stream} ${problem}`);

/** Nothing in a stored event is believed, or even parsed, until its hash and MAC hold. */
export function openEnvelope(keys: KeyRing, stored: StoredEvent, link: Link): Either<Damage, Envelope> {
  if (sha256(stored.text) !== stored.hash) return left(damaged(link, 'does not match its hash'));
  if (!keys.verifies(stored.hash, stored.keyId, stored.mac)) {
    return left(damaged(link, "was not written with this installation's keys"));
  }
  const envelope = JSON.parse(stored.text) as Envelope;
  const inPlace =
    envelope.id === stored.id &&
    envelope.revision === stored.revision &&
    envelope.installation === keys.installationId &&
    envelope.stream === link.stream &&
    envelope.revision === link.revision &&
    (link.previous === undefined || envelope.previous === link.previous);
  return inPlace ? right(envelope) : left(damaged(link, 'is missing, or another stands in its place'));
}
