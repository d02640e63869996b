import { Buffer } from 'node:buffer';
import { left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../failure.js';
import type { JsonLimits } from '../limits.js';
import type { JsonFault } from './cursor.js';
import { anything } from './positions.js';
import { JsonScanner } from './scanner.js';

export { isObject, type JsonObject } from './object.js';

export function failureOf(fault: JsonFault, limits: JsonLimits): Failure {
  switch (fault.kind) {
    case 'syntax':
      return { type: 'NotJson', problem: `it breaks JSON's syntax at byte ${fault.offset}` };
    case 'too deep':
      return { type: 'TooLarge', what: 'The nesting of the JSON', limit: limits.maxJsonDepth, unit: 'levels' };
    case 'too many values':
      return { type: 'TooLarge', what: 'The JSON', limit: limits.maxJsonValues, unit: 'values' };
    case 'key too long':
      return { type: 'InvalidRequest', problem: 'a field has a name far longer than any in the protocol' };
    case 'duplicate':
      return { type: 'InvalidRequest', problem: `${fault.field} is given twice, perhaps in two spellings` };
    case 'wrong type':
      return { type: 'InvalidParams', problem: `${fault.field} must be a JSON ${fault.expected}` };
  }
}

/** Parses a document that is needed whole. Depth and values are counted first, since `JSON.parse` cannot be stopped. */
export function parseJson(text: string, limits: JsonLimits): Either<Failure, unknown> {
  const json = text.replace(/^\ufeff/, '');
  let first: JsonFault | undefined;
  const ignore = () => undefined;
  const fault = (found: JsonFault) => (first ??= found);
  const scanner = new JsonScanner(anything(), { scalar: ignore, open: ignore, fault }, limits);
  scanner.write(Buffer.from(json));
  scanner.end();
  return first ? left(failureOf(first, limits)) : right(JSON.parse(json));
}
