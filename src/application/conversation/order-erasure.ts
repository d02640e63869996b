import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize, canEnter } from '../../domain/access/authorization.js';
import { orderErasure, type ErasureScope } from '../../domain/conversation/erasures.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { IdentityId } from '../../domain/names.js';
import { fail, newId, type Attempt } from '../effects.js';
import type { Services } from '../services.js';
import type { Caller, UseCase } from '../use-case.js';
import { isTaskId } from './ids.js';

const NOT_FOUND: Failure = { type: 'NotFound', what: 'conversation' };

/** What is to be erased, and the check that the caller may order it. */
interface Order {
  readonly of: ErasureScope;
  readonly isAllowed: () => E.Either<Failure, void>;
}

/** Anyone may erase their own. */
function ofConversation(
  { conversations, directory }: Pick<Services, 'conversations' | 'directory'>,
  { tenant, actor }: Caller,
  taskId: string,
): Attempt<Order> {
  if (!isTaskId(taskId)) return fail(NOT_FOUND);
  return () =>
    conversations.use<Order>(taskId, ({ state: { parties, closed } }) => {
      if (!parties || closed?.by === 'erasure' || directory.tenantOf(parties.folderKey) !== tenant)
        return E.left(NOT_FOUND);
      const { folderKey, ownerId } = parties;
      if (ownerId === actor.id) return E.right({ of: { taskId, folderKey }, isAllowed: () => E.right(undefined) });
      if (!canEnter(tenant.access, actor.id, folderKey)) return E.left(NOT_FOUND);
      return E.right({
        of: { taskId, folderKey },
        isAllowed: () => authorize(tenant.access, actor.id, folderKey, ['Deployments.Delete']),
      });
    });
}

const ofIdentity = ({ tenant: { access }, actor }: Caller, identityId: IdentityId): Order => ({
  of: { identityId },
  isAllowed: () =>
    E.flatMap(authorize(access, actor.id, 'tenant', identityId === actor.id ? [] : ['Tenant.Manage']), () =>
      access.users.get(identityId) ? E.right(undefined) : E.left<Failure>({ type: 'NotFound', what: 'user' }),
    ),
});

/** It answers when the contents have gone. If it fails after the order is recorded, the erasure still goes on. */
export const erase: UseCase<'erase', 'conversations' | 'directory' | 'journals' | 'eraser'> =
  (services) =>
  (caller, { body: { taskId, identityId } }) => {
    const id = newId();
    const order =
      identityId !== undefined && taskId === undefined
        ? TE.right(ofIdentity(caller, identityId))
        : taskId !== undefined && identityId === undefined
          ? ofConversation(services, caller, taskId)
          : fail(invalidInput('give either taskId or identityId'));
    return pipe(
      order,
      TE.flatMap(({ of, isAllowed }) =>
        services.journals.erasures.execute(caller.tenant.id, caller, (open) =>
          E.flatMap(isAllowed(), () => orderErasure(id, of)(open)),
        ),
      ),
      TE.flatMap((open) => {
        const ordered = open.get(id);
        return ordered ? services.eraser.carryOut(caller.tenant.id, ordered, caller.traceId) : TE.right(0);
      }),
      TE.map((conversations) => ({ id, conversations })),
    );
  };
