import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Maintenance } from '../../domain/installation/installation.js';
import { fromStore, type Attempt } from '../effects.js';
import { THE_INSTALLATION } from '../history/journals.js';
import type { Services } from '../services.js';
import { newTraceId } from '../traces/trace-context.js';
import { Bookkeeper, type Books } from './bookkeeper.js';

/** Puts what an operator did to the store into its history. */
export const recordMaintenance = (
  { journals, keys }: Pick<Services, 'journals' | 'keys'>,
  done: readonly Maintenance[],
): Attempt<unknown> =>
  journals.installation.execute(
    THE_INSTALLATION,
    { actor: { kind: 'operator', name: 'maintenance' }, traceId: newTraceId() },
    () => E.right(done.map((each) => ({ ...each, subject: keys.installationId }))),
  );

/**
 * Makes the index and the bookmark again from the log as it is, and signs it. `heldTurn` is that of the last stored
 * checkpoint that the log bears out; later ones go.
 */
export function rebuildBooks(books: Books, heldTurn: number, indexed: (count: number) => void): Attempt<void> {
  const { followerStore } = books;
  const rebuild = async () => {
    const keeper = Bookkeeper.anew(books, Math.max(heldTurn, (await followerStore.bookmark())?.turn ?? 0));
    const failure = await keeper.read(async (_, events) => {
      await keeper.index();
      indexed(events);
    });
    if (failure) return failure;
    await followerStore.dropCheckpoints(heldTurn);
    await keeper.save({ sign: true });
    return undefined;
  };
  return TE.flatMap(fromStore(rebuild), (failure) => (failure ? TE.left(failure) : TE.right(undefined)));
}
