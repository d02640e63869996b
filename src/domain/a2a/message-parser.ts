import type { Buffer } from 'node:buffer';
import { right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import { buildJson } from '../json/build.js';
import { MAX_BUILT_VALUES, type JsonLimits } from '../limits.js';
import { SLICE, type Sliced } from '../sliced.js';

const KEPT = {
  request: /^params\/(metadata|message\/(metadata|parts\/\/(data|metadata)))$/,
  message: /^(metadata|parts\/\/(data|metadata))$/,
};
const MAX_KEY_LENGTH = 'metadata'.length;

/** A number that a double may not hold. It does no harm to find one inside a string. */
const hasLongNumber = (json: string): boolean => /[:,[]\s*-?(?:[\d.]{16}|[\d.]+e[+-]?\d{3})/i.test(json);

/**
 * Parses a request or a stored message that is known to be JSON. Its data and metadata are kept verbatim, unless they
 * are small and would come out the same. No limit may keep what has been stored from being read.
 */
export function* parseMessage(
  json: Buffer,
  form: keyof typeof KEPT,
  limits: JsonLimits,
): Sliced<Either<Failure, unknown>> {
  const small = json.length > SLICE ? undefined : json.toString().replace(/^\ufeff/, '');
  if (small !== undefined && !hasLongNumber(small)) return right(JSON.parse(small));
  const keeps = (path: readonly string[]) =>
    path.length <= 5 && path.every(({ length }) => length <= MAX_KEY_LENGTH) && KEPT[form].test(path.join('/'));
  const unlimited = { ...limits, maxJsonValues: Infinity, maxJsonDepth: Infinity };
  return yield* buildJson(json, unlimited, { keeps, maxBuilt: form === 'request' ? MAX_BUILT_VALUES : Infinity });
}
