import * as TE from 'fp-ts/lib/TaskEither.js';
import { tenantAccess } from '../../domain/access/access.js';
import { BUILT_IN_ROLES } from '../../domain/access/roles.js';
import type { HistoryEntry } from '../api/history-shapes.js';
import type { Archive } from '../audit/archive.js';
import { differencesMadeBy } from '../audit/difference.js';
import { readableFields, type NameOf } from '../audit/disclosure.js';
import { folderOf, membershipOf, thingOf } from '../audit/event-place.js';
import { countWhile } from '../audit/timeline.js';
import type { Attempt } from '../effects.js';
import type { Envelope } from './envelope.js';

/** Of the identities and roles that the tenant has or had. */
export function namesIn(archive: Archive, tenantId: string): NameOf {
  const timeline = archive.timelineOf(tenantAccess, tenantId);
  return (id) => timeline.nameOf(id) ?? BUILT_IN_ROLES.find((role) => role.id === id)?.name;
}

/** Who did what to which thing, and when. The tenant's id is empty for the installation's own events. */
export function headingOf(archive: Archive, tenantId: string, event: Envelope) {
  const { id, type, entity, at, actor, correlationId } = event;
  const timeline = archive.timeline(event.stream);
  // A member's own revision would also count what happened to them in other folders.
  const membership = timeline.memberships.get(membershipOf(event) ?? '');
  return {
    id,
    type,
    subjectId: entity.id,
    subjectName: timeline.nameOf(thingOf(event, entity.id)) ?? timeline.nameOf(entity.id) ?? null,
    folderKey: folderOf(event, tenantId) || null,
    revision: membership ? countWhile(membership, (place) => place <= event.revision) : entity.revision,
    at,
    actor,
    traceId: correlationId,
  };
}

/** Events as the API lists them. The values from before take a few more events each, however long the history is. */
export function entriesOf(archive: Archive, tenantId: string, events: readonly Envelope[]): Attempt<HistoryEntry[]> {
  const nameOf = namesIn(archive, tenantId);
  const keyOf = (stream: string, place: number) => `${place} ${stream}`;
  const sources = events.map((event) => archive.timeline(event.stream).sourcesOf(event));
  const known = new Map(events.map(({ stream, revision, data }) => [keyOf(stream, revision), data]));
  const unread = events
    .flatMap(({ stream }, index) => (sources[index] ?? []).map((revision) => ({ stream, revision })))
    .filter(({ stream, revision }) => !known.has(keyOf(stream, revision)));

  return TE.map((read: readonly Envelope[]) => {
    for (const { stream, revision, data } of read) known.set(keyOf(stream, revision), data);
    return events.map((event, index) => {
      const earlier = (sources[index] ?? []).reduce<Envelope['data']>(
        (values, place) => ({ ...values, ...known.get(keyOf(event.stream, place)) }),
        {},
      );
      return {
        ...headingOf(archive, tenantId, event),
        changes: readableFields(event.data),
        diff: differencesMadeBy(event, earlier, nameOf),
      };
    });
  })(archive.read(unread));
}
