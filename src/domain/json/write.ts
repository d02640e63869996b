import { SLICE, slicesOfText } from '../sliced.js';
import { holdsVerbatim, Verbatim } from './verbatim.js';

/** Quotes and separators, or a short number. */
const PER_VALUE = 4;

/** About how long a value's JSON is, escapes aside. It stops counting once that is over `most`. */
export function roughLength(value: unknown, most = Infinity): number {
  if (typeof value === 'string') return value.length + PER_VALUE;
  if (typeof value !== 'object' || value === null) return PER_VALUE;
  if (value instanceof Verbatim) return value.slices.reduce((sum, { length }) => sum + length, 0);
  let length = PER_VALUE;
  if (Array.isArray(value)) {
    for (const item of value) if ((length += roughLength(item, most - length)) > most) break;
    return length;
  }
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined && (length += key.length + roughLength(member, most - length)) > most) break;
  }
  return length;
}

const isLight = (value: unknown): boolean => roughLength(value, SLICE) <= SLICE && !holdsVerbatim(value);

function* tokensOf(value: unknown): Iterable<string> {
  if (isLight(value)) yield JSON.stringify(value);
  else if (value instanceof Verbatim) yield* value.slices;
  else if (typeof value === 'string') {
    yield '"';
    for (const slice of slicesOfText(value)) yield JSON.stringify(slice).slice(1, -1);
    yield '"';
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield index === 0 ? '[' : ',';
      yield* tokensOf(item);
    }
    yield ']';
  } else {
    const members = Object.entries(value as object).filter(([, member]) => member !== undefined);
    for (const [index, [key, member]] of members.entries()) {
      yield index === 0 ? '{' : ',';
      yield* tokensOf(key);
      yield ':';
      yield* tokensOf(member);
    }
    yield '}';
  }
}

/** A piece of many small tokens costs more than its length says. */
const MAX_TOKENS = 10_000;

function* joined(tokens: Iterable<string>): Iterable<string> {
  let [run, length]: [string[], number] = [[], 0];
  for (const token of tokens) {
    if (length >= SLICE || run.length === MAX_TOKENS) {
      yield run.join('');
      [run, length] = [[], 0];
    }
    run.push(token);
    length += token.length;
  }
  yield run.join('');
}

/** A value's JSON, with what is verbatim as it came. A long one is in pieces, each made only when it is asked for. */
export const jsonOf = (value: unknown): string | Iterable<string> =>
  isLight(value) ? JSON.stringify(value) : joined(tokensOf(value));

export function piecesOf(value: unknown): Iterable<string> {
  const json = jsonOf(value);
  return typeof json === 'string' ? [json] : json;
}

export const stringify = (value: unknown): string => [...piecesOf(value)].join('');

/** The pieces less this ending, which they must have, so that more can be written in front of it. */
export function* allBut({ length }: string, pieces: Iterable<string>): Iterable<string> {
  let last = '';
  for (const piece of pieces) {
    if (piece.length < length) last += piece;
    else {
      yield last;
      last = piece;
    }
  }
  yield last.slice(0, -length);
}
