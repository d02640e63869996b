import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { left, mapLeft, right, type Either } from 'fp-ts/lib/Either.js';
import { inSlices } from '../../application/in-slices.js';
import type { Hold } from '../../application/manage.js';
import { ByteQueue } from '../../domain/byte-queue.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import { parseBytes } from '../../domain/json/build.js';
import { MAX_BUILT_VALUES, withValuesUpTo, type Limits } from '../../domain/limits.js';
import { paced } from './fair-turns.js';

const TOO_SLOW: Failure = { type: 'CallerTooSlow', doing: 'sending the request' };

/** Room for a card, escaped inside a JSON string, beside a full set of headers. */
const maxBodyBytes = (limits: Limits): number =>
  3 * limits.maxCardBytes + 2 * limits.maxHeaders * limits.maxHeaderBytes;

/** Room for a card, and as much again. */
const MAX_VALUES = 2 * MAX_BUILT_VALUES;

async function parse(bytes: Buffer, limits: Limits): Promise<Either<Failure, unknown>> {
  if (bytes.length === 0) return right({});
  if (!isUtf8(bytes)) return left(invalidInput('the body must be JSON in UTF-8, not compressed'));
  return mapLeft((failure: Failure) =>
    failure.type === 'NotJson' ? invalidInput(`the body is not JSON: ${failure.problem}`) : failure,
  )(await inSlices(parseBytes(bytes, withValuesUpTo(MAX_VALUES, limits))));
}

/** Reads a management request's body. None at all counts as an empty object. */
export function readJson(request: IncomingMessage, limits: Limits, hold: Hold): Promise<Either<Failure, unknown>> {
  const limit = maxBodyBytes(limits);
  const tooLarge = left<Failure>({ type: 'TooLarge', what: 'The request body', limit, unit: 'bytes' });
  if (Number(request.headers['content-length']) > limit) return Promise.resolve(tooLarge);

  return new Promise((resolve) => {
    const body = new ByteQueue();
    const settle = (outcome: Either<Failure, unknown> | Promise<Either<Failure, unknown>>) => {
      clearTimeout(deadline);
      request.off('data', collect).off('end', finish);
      resolve(outcome);
    };
    const collect = paced(request, (chunk) => {
      body.push(chunk);
      if (body.length > limit) return settle(tooLarge);
      const refusal = hold(body.length);
      if (refusal) settle(left(refusal));
    });
    const finish = () => settle(parse(Buffer.concat(body.take()), limits));
    const deadline = setTimeout(() => settle(left(TOO_SLOW)), limits.requestTimeoutMs).unref();
    request.on('data', collect).on('end', finish);
    request.on('close', () => settle(left({ type: 'CallerLeft' })));
  });
}
