import { isRight } from 'fp-ts/lib/Either.js';
import { detailOf } from '../application/api/errors.js';
import type { Attempt } from '../application/effects.js';

/** A reason not to start that the operator can mend. */
export class StartupError extends Error {}

export async function orRefuseToStart<A>(attempt: Attempt<A>): Promise<A> {
  const outcome = await attempt();
  if (isRight(outcome)) return outcome.right;
  throw new StartupError(detailOf(outcome.left));
}
