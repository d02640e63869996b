import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail, fromStore, timeOf } from '../effects.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';
import { readableScope, type ScopeNeeds } from './readable.js';
import { traceView, type NameNeeds } from './trace-views.js';

export const listTraces: UseCase<'listTraces', 'traces' | NameNeeds | ScopeNeeds> =
  (services) =>
  (caller, { query: { folderKey, agentId, from, to, limit = DEFAULT_PAGE_SIZE, ...filters } }) =>
    pipe(
      readableScope(services, caller, { folderKey, agentId }),
      TE.flatMap((scope) =>
        fromStore(() => services.traces.list({ ...filters, ...scope, limit, from: timeOf(from), to: timeOf(to) })),
      ),
      TE.flatMap((page) => (page ? TE.right(page) : fail(UNKNOWN_CURSOR))),
      TE.map(({ items, nextCursor }) => ({
        items: items.map((trace) => traceView(services, caller, trace)),
        nextCursor,
      })),
    );
