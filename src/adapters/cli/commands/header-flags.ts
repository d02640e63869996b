import { isLeft } from 'fp-ts/lib/Either.js';
import { detailOf } from '../../../application/api/errors.js';
import { headerNamed, readHeaders } from '../../../domain/remote-agent/headers.js';
import { CommandError } from '../command-error.js';
import { readText } from '../read-text.js';

export interface HeaderFlags {
  readonly header?: readonly string[];
  readonly headerFile?: readonly string[];
  readonly removeHeader?: readonly string[];
}

/** Without a value, the API keeps the stored one. */
export interface Header {
  readonly name: string;
  readonly value?: string;
}

/** Any part of a malformed line may be the secret, so a message gives only its place. */
interface Line {
  readonly text: string;
  readonly place: string;
}

/** Sizes are the server's settings, and so left to it. */
const NO_LIMITS = { maxHeaders: Infinity, maxHeaderBytes: Infinity };

export function linesOf(file: string): Line[] {
  const lines = file
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text: text.trim(), place: `Line ${index + 1} of --header-file` }))
    .filter(({ text }) => text !== '' && !text.startsWith('#'));
  // Most likely the command that should have printed the secret failed.
  if (lines.length === 0) throw new CommandError('--header-file holds no headers. Give it Name:Value lines.');
  return lines;
}

export function parseHeaders(lines: readonly Line[]): Header[] {
  const headers: Header[] = [];
  for (const { text, place } of lines) {
    const colon = text.indexOf(':');
    if (colon < 0) throw new CommandError(`${place} has no colon. Write a header as Name:Value.`);
    const [name, value] = [text.slice(0, colon).trim(), text.slice(colon + 1).trim()];
    if (/^(bearer|basic)$/i.test(value)) {
      throw new CommandError(`${place} has a scheme and no credential after it. Is a shell variable empty?`);
    }
    headers.push({ name, value });
    // The server would refuse the same, but could name only an index in a list that the user never saw.
    const checked = readHeaders(headers, NO_LIMITS);
    if (isLeft(checked)) throw new CommandError(detailOf(checked.left).replace(/^.*?headers\[\d+]/, place));
  }
  return headers;
}

export async function givenHeaders({ header = [], headerFile = [] }: HeaderFlags): Promise<Header[]> {
  const lines = header.map((text, at) => ({
    text,
    place: header.length > 1 ? `--header number ${at + 1}` : '--header',
  }));
  for (const path of headerFile) lines.push(...linesOf(await readText(path, '--header-file')));
  return parseHeaders(lines);
}

/** The whole list that an edit must send, since the API replaces it. */
export function editedHeaders(current: readonly Header[], given: readonly Header[], removed: readonly string[]) {
  if (removed.some((name) => !headerNamed(current, name))) {
    const names = current.map(({ name }) => name).join(', ');
    throw new CommandError(`--remove-header names a header that the agent does not have. It has ${names || 'none'}.`);
  }
  const unwanted = removed.map((name) => ({ name }));
  const kept = current.filter(({ name }) => !headerNamed(unwanted, name));
  return [
    ...kept.map(({ name }) => headerNamed(given, name) ?? { name }),
    ...given.filter(({ name }) => !headerNamed(kept, name)),
  ];
}
