import * as t from 'io-ts';
import { matching, nullable, oneOf, struct } from '../../domain/codec.js';
import { IdentityId } from '../../domain/names.js';
import { Instant, pageOf, PageQuery, paging } from './common.js';
import type { Route } from './route.js';

const Actor = struct(
  { kind: oneOf(['user', 'application', 'operator']), name: t.string },
  { id: t.string, tokenId: t.string, tokenIssuedBy: nullable(t.string) },
);

export const HistoryEntry = struct({
  id: t.string,
  type: t.string,
  subjectId: t.string,
  revision: t.number,
  at: Instant,
  actor: Actor,
  traceId: t.string,
  changes: t.UnknownRecord,
});

export const historyRoutes = {
  listHistory: {
    method: 'GET',
    path: '/history',
    summary: "List the tenant's changes, oldest first; with Installation.Manage, those of the installation itself",
    needs: ['Audit.View', 'Installation.Manage'],
    query: struct(
      {},
      {
        ...paging,
        of: oneOf(['tenant', 'installation']),
        // Every subject's id has the form of an identity's.
        subjectId: IdentityId,
        actorId: IdentityId,
        type: matching('the type of an event, such as AgentRegistered', /^[A-Z][A-Za-z]{1,63}$/),
        from: Instant,
        to: Instant,
      },
    ),
    reply: pageOf(HistoryEntry),
  },
  getAgentHistory: {
    method: 'GET',
    path: '/folders/{folderKey}/agents/{slug}/history',
    summary: 'List the changes to a remote agent, oldest first',
    needs: ['Audit.View', 'MCPServers.Edit'],
    query: PageQuery,
    reply: pageOf(HistoryEntry),
  },
} as const satisfies Record<string, Route>;
