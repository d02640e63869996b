import { isUtf8 } from 'node:buffer';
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
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  // As a browser reads it, so the UTF-16 that Windows PowerShell and Notepad write is read too.
  const text = legacyHookDecode(bytes);
  if (text.includes('\ufffd') && !isUtf8(bytes))
    throw new CommandError(`${source} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
