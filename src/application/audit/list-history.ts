import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import type { ReplyOf, RequestOf } from '../api/routes.js';
import { fail, fromStore, timeOf, type Attempt } from '../effects.js';
import { entriesOf } from '../history/entry.js';
import type { IndexQuery } from '../ports/follower-store.js';
import type { Services } from '../services.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';
import { agentNamed, NO_DEPLOYMENT } from './time-travel.js';

type Needs = 'follower' | 'followerStore' | 'archive';
type Query = RequestOf<'listFolderHistory'>['query'];

function pageOfHistory(
  { follower, followerStore, archive }: Pick<Services, Needs>,
  within: Pick<IndexQuery, 'tenantId' | 'folderKey' | 'subjectId'>,
  { limit = DEFAULT_PAGE_SIZE, cursor, order, from, to, ...filters }: Query,
): Attempt<ReplyOf<'listHistory'>> {
  const [at, sequence] =
    /^(\d{1,15})\.(\d{1,15})$/
      .exec(cursor ?? '')
      ?.slice(1)
      .map(Number) ?? [];
  const after = at === undefined || sequence === undefined ? undefined : { at, sequence };
  if (cursor !== undefined && !after) return fail(UNKNOWN_CURSOR);
  const span = { from: timeOf(from), to: timeOf(to), after, newestFirst: order === 'newest', limit: limit + 1 };

  return pipe(
    follower.catchUp(),
    TE.flatMap(() => fromStore(() => followerStore.find({ ...filters, ...within, ...span }))),
    TE.flatMap((found) => {
      const [page = []] = archive.slices(found, limit);
      const last = found.length > page.length ? page.at(-1) : undefined;
      return pipe(
        archive.read(page),
        TE.flatMap((events) => entriesOf(archive, within.tenantId, events)),
        TE.map((items) => ({ items, nextCursor: last ? `${last.at}.${last.sequence}` : null })),
      );
    }),
  );
}

export const listHistory: UseCase<'listHistory', Needs> =
  (services) =>
  ({ tenant, actor }, { query: { of = 'tenant', ...query } }) => {
    const [tenantId, permission] =
      of === 'tenant' ? [tenant.id, 'Audit.View' as const] : ['', 'Installation.Manage' as const];
    return TE.flatMap(TE.fromEither(authorize(tenant.access, actor.id, 'tenant', [permission])), () =>
      pageOfHistory(services, { tenantId }, query),
    );
  };

export const listFolderHistory: UseCase<'listFolderHistory', Needs> =
  (services) =>
  ({ tenant }, { params: { folderKey }, query }) =>
    pageOfHistory(services, { tenantId: tenant.id, folderKey }, query);

export const getAgentHistory: UseCase<'getAgentHistory', Needs | 'agentIndex'> =
  (services) =>
  ({ tenant }, { params, query }) =>
    TE.flatMap(agentNamed(services, params), (subjectId) =>
      pageOfHistory(services, { tenantId: tenant.id, subjectId }, query),
    );

export const getDeploymentHistory: UseCase<'getDeploymentHistory', Needs> =
  (services) =>
  ({ tenant }, { params: { folderKey, deploymentId }, query }) => {
    const subjectId = deploymentId.toLowerCase();
    return services.archive.timelineOf(folderDeployments, folderKey).placesOf(subjectId).length === 0
      ? fail(NO_DEPLOYMENT)
      : pageOfHistory(services, { tenantId: tenant.id, subjectId }, query);
  };
