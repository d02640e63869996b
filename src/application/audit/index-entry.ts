import type { Envelope } from '../history/envelope.js';
import type { IndexEntry } from '../ports/follower-store.js';
import { folderOf } from './event-place.js';

export const indexEntryOf = (event: Envelope, sequence: number, tenantId: string): IndexEntry => ({
  sequence,
  tenantId,
  folderKey: folderOf(event, tenantId),
  stream: event.stream,
  revision: event.revision,
  type: event.type,
  at: Date.parse(event.at),
  actorId: 'id' in event.actor ? event.actor.id : '',
  subjectId: event.entity.id,
});
