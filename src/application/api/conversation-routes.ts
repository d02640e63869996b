import * as t from 'io-ts';
import { matching, struct } from '../../domain/codec.js';
import { IdentityId } from '../../domain/names.js';
import { Instant, pageOf, paging, PageQuery } from './common.js';
import { HistoryEntry } from './history-shapes.js';
import type { Route } from './route.js';

const TaskId = matching("the id of a conversation's task", /^[\da-f-]{36}$/);

export const conversationRoutes = {
  listConversations: {
    method: 'GET',
    path: '/folders/{folderKey}/deployments/{deploymentId}/conversations',
    summary:
      "List the caller's conversations with a deployed agent, without their messages; with Audit.View or Deployments.Delete, another's",
    needs: [],
    query: struct({}, { ...paging, identityId: IdentityId }),
    reply: pageOf(struct({ taskId: TaskId, state: t.string, startedAt: Instant, updatedAt: Instant })),
  },
  getConversationHistory: {
    method: 'GET',
    path: '/folders/{folderKey}/conversations/{taskId}/history',
    summary: "List a conversation's events, oldest first and without their messages, also after it has been erased",
    needs: ['Audit.View'],
    query: PageQuery,
    reply: pageOf(
      struct({
        type: t.string,
        revision: t.number,
        at: Instant,
        actor: HistoryEntry.required.actor,
        traceId: t.string,
        details: t.UnknownRecord,
      }),
    ),
  },
  erase: {
    method: 'POST',
    path: '/erasures',
    summary: "Erase one conversation's contents, or those of all that one identity has begun",
    needs: [],
    body: struct({}, { taskId: TaskId, identityId: IdentityId }),
    creates: true,
    reply: struct({ id: t.string, conversations: t.number }),
  },
} as const satisfies Record<string, Route>;
