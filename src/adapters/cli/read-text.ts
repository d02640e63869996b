import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { CommandError } from './command-error.js';

export const STDIN = '-';

/** Reads the file that `source`, a flag or variable, names. The path is never echoed: it may be a misplaced secret. */
export async function readText(path: string, source: string): Promise<string> {
  const bytes = await (path === STDIN ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    const { errno = 0, code = 'unknown error' } = error as NodeJS.ErrnoException;
    const cause = getSystemErrorMap().get(errno)?.[1] ?? code;
    throw new CommandError(`${source} cannot be read: ${cause}. Give the path of a file, or - for standard input.`);
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new CommandError(`${source} is not UTF-8 text. Save it as UTF-8.`);
  }
}
