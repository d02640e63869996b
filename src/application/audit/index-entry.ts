import type { Envelope } from '../history/envelope.js';
import type { IndexEntry } from '../ports/follower-store.js';

export const indexEntryOf = (
  { stream, revision, type, at, actor, entity }: Envelope,
  sequence: number,
  tenantId: string,
): IndexEntry => ({
  sequence,
  tenantId,
  stream,
  revision,
  type,
  at: Date.parse(at),
  actorId: 'id' in actor ? actor.id : '',
  subjectId: entity.id,
});
