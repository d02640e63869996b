import { isLeft } from 'fp-ts/lib/Either.js';
import { headerLinesIn, readHeaderLines, type HeaderLine } from '../../../domain/remote-agent/header-lines.js';
import { headerNamed } from '../../../domain/remote-agent/headers.js';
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

export function linesOf(file: string): HeaderLine[] {
  const lines = headerLinesIn(file, '--header-file');
  // Most likely the command that should have printed the secret failed.
  if (lines.length === 0) throw new CommandError('--header-file holds no headers. Give it Name:Value lines.');
  return lines;
}

export function parseHeaders(lines: readonly HeaderLine[]): Header[] {
  const headers = readHeaderLines(lines);
  if (isLeft(headers)) throw new CommandError(headers.left);
  return headers.right;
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
