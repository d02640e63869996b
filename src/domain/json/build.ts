import type { Buffer } from 'node:buffer';
import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { utf8Of } from '../byte-queue.js';
import type { Failure } from '../failure.js';
import type { JsonLimits } from '../limits.js';
import { SLICE, slicesOfText, type Sliced } from '../sliced.js';
import { Assembly, type Keeping } from './assembly.js';
import type { JsonFault } from './cursor.js';
import type { TokenKind } from './grammar.js';
import { failureOf, parseJson } from './parse.js';
import { anything } from './positions.js';
import { JsonScanner } from './scanner.js';

/** A step of the scanner. Each token in it costs far more than its bytes do. */
const STEP = SLICE / 16;
const BYTE_ORDER_MARK = '\ufeff';

/** What `JSON.parse` would give, put together token by token from the scanner's findings. */
export function* buildJson(document: Buffer, limits: JsonLimits, keeping?: Keeping): Sliced<Either<Failure, unknown>> {
  const bytes = document.subarray(document.toString('utf8', 0, 3) === BYTE_ORDER_MARK ? 3 : 0);
  const assembly = new Assembly(bytes, keeping);
  const tokens: [kind: TokenKind, start: number, end: number][] = [];
  const faults: JsonFault[] = [];
  const ignore = () => undefined;
  const fault = (found: JsonFault) => faults.push(found);
  const scanner = new JsonScanner(anything(), { scalar: ignore, open: ignore, fault }, limits);
  scanner.tap = { token: (_, kind, start, end) => tokens.push([kind, start, end]), open: ignore };

  for (let at = 0, isLast = false; !isLast; at += STEP) {
    isLast = at + STEP >= bytes.length;
    scanner.write(bytes.subarray(at, at + STEP));
    if (isLast) scanner.end();
    if (faults[0]) return left(failureOf(faults[0], limits));
    yield* assembly.add(tokens.splice(0), isLast);
    if (assembly.excess) return left(assembly.excess);
    if (!isLast) yield;
  }
  return right(assembly.value);
}

/** `parseJson` for a document that may be too large to parse at a stretch. */
export function* parseBytes(bytes: Buffer, limits: JsonLimits): Sliced<Either<Failure, unknown>> {
  return bytes.length <= SLICE ? parseJson(bytes.toString(), limits) : yield* buildJson(bytes, limits);
}

export function* parseText(text: string, limits: JsonLimits): Sliced<Either<Failure, unknown>> {
  return text.length <= SLICE ? parseJson(text, limits) : yield* buildJson(yield* utf8Of(slicesOfText(text)), limits);
}
