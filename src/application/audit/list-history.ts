import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import { isSealed, MASK } from '../../domain/secret.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail, fromStore, timeOf } from '../effects.js';
import { entryWith } from '../history/entry.js';
import { readEvent } from '../history/read-event.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';

/** An event's data without its references to sealed values, and without the hashes of tokens and client secrets. */
function shown(data: unknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(shown);
  if (isSealed(data)) return MASK;
  return Object.fromEntries(
    Object.entries(data).flatMap(([name, value]) => (name === 'hash' ? [] : [[name, shown(value)]])),
  );
}

const entryOf = entryWith((data) => shown(data) as Record<string, unknown>);

export const listHistory: UseCase<'listHistory', 'follower' | 'followerStore' | 'eventStore' | 'keys'> =
  ({ follower, followerStore, eventStore, keys }) =>
  (
    { tenant, actor },
    { query: { of = 'tenant', limit = DEFAULT_PAGE_SIZE, cursor = '0.0', from, to, ...filters } },
  ) => {
    const [at, sequence] = /^(\d{1,15})\.(\d{1,15})$/.exec(cursor)?.slice(1).map(Number) ?? [];
    if (at === undefined || sequence === undefined) return fail(UNKNOWN_CURSOR);
    const [tenantId, permission] =
      of === 'tenant' ? [tenant.id, 'Audit.View' as const] : ['', 'Installation.Manage' as const];
    const query = {
      ...filters,
      tenantId,
      from: timeOf(from),
      to: timeOf(to),
      after: { at, sequence },
      limit: limit + 1,
    };

    return pipe(
      TE.fromEither(authorize(tenant.access, actor.id, 'tenant', [permission])),
      TE.flatMap(() => follower.catchUp()),
      TE.flatMap(() => fromStore(() => followerStore.find(query))),
      TE.flatMap((entries) => {
        const last = entries.length > limit ? entries[limit - 1] : undefined;
        return pipe(
          entries.slice(0, limit),
          TE.traverseArray((entry) => readEvent(eventStore, keys, entry)),
          TE.map((envelopes) => ({
            items: envelopes.map(entryOf),
            nextCursor: last ? `${last.at}.${last.sequence}` : null,
          })),
        );
      }),
    );
  };
