// Headers as people type them: Name:Value, one on each line.
import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { readHeaders } from './headers.js';

/** Any part of a malformed line may be the secret, so a message gives only its place. */
export interface HeaderLine {
  readonly text: string;
  readonly place: string;
}

/** Sizes are the server's settings, and so left to it. */
const NO_LIMITS = { maxHeaders: Infinity, maxHeaderBytes: Infinity };

export const headerLinesIn = (whole: string, source: string): HeaderLine[] =>
  whole
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text: text.trim(), place: `Line ${index + 1} of ${source}` }))
    .filter(({ text }) => text !== '' && !text.startsWith('#'));

export function readHeaderLines(lines: readonly HeaderLine[]): Either<string, { name: string; value: string }[]> {
  const headers = [];
  for (const { text, place } of lines) {
    const colon = text.indexOf(':');
    if (colon < 0) return left(`${place} has no colon. Write a header as Name:Value.`);
    const [name, value] = [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
    if (/^(bearer|basic)$/i.test(value))
      return left(`${place} has a scheme and no credential after it. Is a shell variable empty?`);
    headers.push({ name, value });
    // The server would refuse the same, but could name only an index in a list that the user never saw.
    const checked = readHeaders(headers, NO_LIMITS);
    if (isLeft(checked) && checked.left.type === 'InvalidInput')
      return left(`${checked.left.problem.replace(/^headers\[\d+]/, place)}.`);
  }
  return right(headers);
}
