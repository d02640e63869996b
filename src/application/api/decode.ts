import { mapLeft, type Either } from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import { UNKNOWN_FIELD } from '../../domain/codec.js';
import { invalidInput, type Failure } from '../../domain/failure.js';

const PLAIN_WORDS: Record<string, string> = { string: 'text', boolean: 'true or false' };

/** A union is reported as a whole, not branch by branch. */
function locate({ context }: t.ValidationError): { path: string; entry: t.ContextEntry | undefined } {
  let path = '';
  for (const [index, entry] of context.entries()) {
    if (index > 0) {
      const isItem = Array.isArray(context[index - 1]?.actual);
      const key = /^[\w$-]{1,64}$/.test(entry.key) ? entry.key : '(unreadable name)';
      path += isItem ? `[${key}]` : `${path && '.'}${key}`;
    }
    if (entry.type instanceof t.UnionType) return { path, entry };
  }
  return { path, entry: context.at(-1) };
}

/** io-ts's own reporter prints the rejected value, which may be a secret. This names only its place. */
export function describeError(error: t.ValidationError, whole: string): string {
  const { path, entry } = locate(error);
  const isInUnion = entry?.type instanceof t.UnionType;
  if (error.message === UNKNOWN_FIELD && !isInUnion) return `${path} is not a known field of ${whole}`;
  if (entry?.actual === undefined) return `${path || whole} is required`;
  return `${path || whole} must be ${PLAIN_WORDS[entry.type.name] ?? entry.type.name}`;
}

export const decode = <A>(codec: t.Decoder<unknown, A>, input: unknown, whole: string): Either<Failure, A> =>
  mapLeft((errors: t.Errors) => {
    const problems = new Set(errors.slice(0, 5).map((error) => describeError(error, whole)));
    return invalidInput([...problems].join('; '));
  })(codec.decode(input));
