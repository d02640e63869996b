import * as E from 'fp-ts/lib/Either.js';
import type { Scope } from '../../domain/access/access.js';
import { authorize } from '../../domain/access/authorization.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import { installation } from '../../domain/installation/installation.js';
import type { RequestOf } from '../api/routes.js';
import type { Envelope } from '../history/envelope.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import { auditedBy, NO_AUDITOR, scopeToAudit } from './auditors.js';
import type { Seal } from './export-format.js';
import type { Selection } from './export-order.js';

export type Filter = Seal['filter'];

/** Whoever names no folder gets all that they audit, and the seal says how much that was. */
export function filterFor(caller: Caller, { format, folderKey, ...filter }: RequestOf<'exportHistory'>['query']) {
  if (filter.of === 'installation') {
    return folderKey
      ? E.left(invalidInput("the installation's history has no folders"))
      : E.right<Failure, Filter>(filter);
  }
  const audited = folderKey ? [folderKey] : auditedBy(caller);
  if (audited.length === 0) return E.left(NO_AUDITOR);
  return E.right<Failure, Filter>(audited === 'tenant' ? filter : { ...filter, folderKeys: audited });
}

export function mayExport({ directory }: Pick<Services, 'directory'>, caller: Caller, { of, folderKeys }: Filter) {
  const { tenant, actor } = caller;
  return E.flatMap(caller.isStillAllowed?.() ?? E.right(undefined), (): E.Either<Failure, unknown> =>
    of === 'installation'
      ? authorize(tenant.access, actor.id, 'tenant', ['Installation.Manage'])
      : E.traverseArray((scope: Scope) =>
          authorize(tenant.access, actor.id, scopeToAudit(directory, caller, scope), ['Audit.View']),
        )(folderKeys ?? ['tenant']),
  );
}

/** From the timelines, since the event index is not signed, and could be made to leave an event out. */
export function select(
  { archive, directory }: Pick<Services, 'archive' | 'directory'>,
  { tenant }: Caller,
  filter: Filter,
): Selection[] {
  if (filter.of === 'installation') return [{ timeline: archive.timeline(installation.kind) }];
  const folders = filter.folderKeys && new Set<string>(filter.folderKeys);
  return archive.timelines
    .filter(({ key }) => directory.tenantOf(key) === tenant)
    .flatMap((timeline): Selection[] => {
      if (!folders || folders.has(timeline.key)) return [{ timeline }];
      if (timeline.key !== tenant.id) return [];
      return [...folders].map((key) => ({ timeline, places: timeline.byFolder.get(key) ?? [] }));
    });
}

export const matches =
  ({ type, actorId, subjectId, from, to }: Filter) =>
  (event: Envelope): boolean =>
    (type === undefined || event.type === type) &&
    (actorId === undefined || ('id' in event.actor && event.actor.id === actorId)) &&
    (subjectId === undefined || event.entity.id === subjectId) &&
    (from === undefined || event.at >= from) &&
    (to === undefined || event.at < to);
