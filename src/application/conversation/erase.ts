import { isLeft, left, right } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { ErasureReason } from '../../domain/conversation/conversation.js';
import { erase } from '../../domain/conversation/decisions.js';
import type { Instant } from '../../domain/names.js';
import { fromStore, type Attempt } from '../effects.js';
import type { Author } from '../history/stream.js';
import type { Doomed } from '../ports/conversation-index.js';
import type { Services } from '../services.js';

export type ErasingNeeds = 'conversations' | 'conversationIndex' | 'follower' | 'sealed';
type Parts = Pick<Services, ErasingNeeds>;

export interface Cause {
  readonly author: Author;
  readonly reason: ErasureReason;
  readonly idleSince?: Instant;
}

const AT_ONCE = 200;

/** Gives the id back unless the conversation is spared. One whose events cannot be believed loses its contents too. */
const close =
  ({ conversations }: Parts, { author, reason, idleSince }: Cause) =>
  (taskId: string): Attempt<string[]> =>
  async () => {
    const closed = await conversations.use(taskId, (live) =>
      conversations.execute(live, author, erase(taskId, reason, idleSince)),
    );
    if (isLeft(closed)) return closed.left.type === 'StoreUnavailable' ? closed : right([taskId]);
    return right(closed.right.parties && closed.right.closed?.by !== 'erasure' ? [] : [taskId]);
  };

/** The event comes first and the row in the list goes last, so whatever a crash leaves can be found and finished. */
export const eraseThese = (services: Parts, taskIds: readonly string[], cause: Cause): Attempt<number> =>
  pipe(
    TE.traverseArray(close(services, cause))(taskIds),
    TE.map((lists) => lists.flat()),
    TE.tap((closed) => services.sealed.erase(closed)),
    TE.tap(() => services.follower.catchUp()),
    TE.tap((closed) => fromStore(() => services.conversationIndex.forget(closed))),
    TE.map(({ length }) => length),
  );

export const eraseAll =
  (services: Parts, doomed: Doomed, cause: Cause, isClosing: () => boolean): Attempt<number> =>
  async () => {
    const next = pipe(
      services.follower.catchUp(),
      TE.flatMap(() => fromStore(() => services.conversationIndex.find(doomed, AT_ONCE))),
      TE.flatMap((taskIds) => eraseThese(services, taskIds, cause)),
    );
    for (let total = 0; !isClosing();) {
      const erased = await next();
      if (isLeft(erased) || erased.right === 0) return isLeft(erased) ? erased : right(total);
      total += erased.right;
    }
    return left({ type: 'ShuttingDown' });
  };
