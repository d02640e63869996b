import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import { describeFailure } from '../../../application/api/errors.js';
import type { Failure } from '../../../domain/failure.js';

/** Something wrong with a file. `at` is an offset into its text, or a path such as `folders[0].agents[2].slug`. */
export class Problem extends Error {
  constructor(
    readonly at: number | string,
    message: string,
  ) {
    super(message);
  }
}

export const within = (path: string, field: string): string => [path, field].filter(Boolean).join('.');

/** The API's messages begin with the field that they are about, if there is one. */
export const fieldIn = (message: string): string => /^(?:Invalid input: )?([\w$.[\]-]*)/.exec(message)?.[1] ?? '';

export function problemOf(at: string, failure: Failure): Problem {
  const message = failure.type === 'InvalidInput' ? `${failure.problem}.` : describeFailure(failure).message;
  return new Problem(within(at, fieldIn(message)), message);
}

/** Applies one of the gateway's own checks to the entry at this path. */
export function checked<A>(at: string, result: Either<Failure, A>): A {
  if (isLeft(result)) throw problemOf(at, result.left);
  return result.right;
}
