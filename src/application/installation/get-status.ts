import * as TE from 'fp-ts/lib/TaskEither.js';
import type { UseCase } from '../use-case.js';

export const getStatus: UseCase<'getStatus', 'keys' | 'openCalls' | 'traces' | 'follower'> =
  ({ keys, openCalls, traces, follower }) =>
  () =>
    TE.right({
      installationId: keys.installationId,
      openCalls: openCalls.size,
      unauthenticatedRequests: traces.unauthenticated,
      tracesDropped: traces.dropped,
      checkpoint: follower.checkpoint ?? null,
      historyProblem: follower.problem ?? null,
    });
