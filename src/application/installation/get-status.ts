import * as TE from 'fp-ts/lib/TaskEither.js';
import type { UseCase } from '../use-case.js';

export const getStatus: UseCase<'getStatus', 'keys' | 'openCalls' | 'traces' | 'follower' | 'node'> =
  ({ keys, openCalls, traces, follower, node }) =>
  () =>
    TE.right({
      installationId: keys.installationId,
      nodeId: node.id ?? null,
      otherNodes: [...node.peers],
      openCalls: openCalls.size,
      unauthenticatedRequests: traces.unauthenticated,
      tracesDropped: traces.dropped,
      checkpoint: follower.checkpoint ?? null,
      historyProblem: follower.problem ?? null,
    });
