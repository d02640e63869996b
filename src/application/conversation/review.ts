import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../../domain/access/authorization.js';
import { streamOf } from '../../domain/conversation/conversation.js';
import type { Failure } from '../../domain/failure.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { locateDeployment } from '../deployment/locate.js';
import { fail, fromStore, instantOf } from '../effects.js';
import { openEnvelope, type Envelope } from '../history/envelope.js';
import type { StoredEvent } from '../ports/event-store.js';
import { UNKNOWN_CURSOR, type UseCase } from '../use-case.js';
import { findConversations, placeIn, runningAmong } from './find-conversations.js';
import { isTaskId } from './ids.js';

// What others may learn of a conversation: that it took place and how it went, and never what was said.

const NOT_FOUND: Failure = { type: 'NotFound', what: 'conversation' };

export const listConversations: UseCase<
  'listConversations',
  'journals' | 'follower' | 'conversationIndex' | 'conversations'
> =
  (services) =>
  (caller, { params, query: { identityId: ownerId = caller.actor.id, limit = DEFAULT_PAGE_SIZE, cursor = '' } }) => {
    const after = placeIn(cursor);
    if (after === null) return fail(UNKNOWN_CURSOR);
    const needs = ownerId === caller.actor.id ? [] : (['Audit.View', 'Deployments.Delete'] as const);
    return pipe(
      TE.fromEither(authorize(caller.tenant.access, caller.actor.id, params.folderKey, needs)),
      TE.flatMap(() => locateDeployment(services.journals, caller, params)),
      TE.flatMap(({ deployment }) =>
        findConversations(services, { deploymentId: deployment.id, ownerId }, limit, after),
      ),
      TE.bind('running', ({ items }) => runningAmong(services, items)),
      TE.map(({ items, nextCursor, running }) => {
        const views = items.map(({ taskId, state, startedAt, updatedAt }) => ({
          taskId,
          state: state === 'working' && !running.includes(taskId) ? 'failed' : state,
          startedAt: instantOf(startedAt),
          updatedAt: instantOf(updatedAt),
        }));
        return { items: views, nextCursor };
      }),
    );
  };

function eventView({ type, revision, at, actor, correlationId: traceId, data }: Envelope) {
  const { message, reply, ...details } = data;
  return { type, revision, at, actor, traceId, details };
}

export const getConversationHistory: UseCase<'getConversationHistory', 'conversations' | 'eventStore' | 'keys'> =
  ({ conversations, eventStore, keys }) =>
  (_, { params: { folderKey, taskId }, query: { limit = DEFAULT_PAGE_SIZE, cursor = '0' } }) => {
    if (!isTaskId(taskId)) return fail(NOT_FOUND);
    if (!/^\d{1,9}$/.test(cursor)) return fail(UNKNOWN_CURSOR);
    const [stream, after] = [streamOf(taskId), Number(cursor)];
    const readPage = async () => {
      const page: StoredEvent[] = [];
      for await (const event of eventStore.readStream(stream, after, limit)) page.push(event);
      return page;
    };
    return pipe(
      () =>
        conversations.use(taskId, ({ state, revision }) =>
          state.parties?.folderKey === folderKey ? E.right(revision) : E.left(NOT_FOUND),
        ),
      TE.flatMap((last) =>
        pipe(
          fromStore(readPage),
          TE.flatMapEither(
            E.traverseReadonlyArrayWithIndex((at, event: StoredEvent) =>
              openEnvelope(keys, event, { stream, revision: after + at + 1 }),
            ),
          ),
          TE.map((envelopes) => ({
            items: envelopes.map(eventView),
            nextCursor: after + limit < last ? String(after + limit) : null,
          })),
        ),
      ),
    );
  };
