import { createReadStream } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { CommandError } from './command-error.js';
import { STDIN } from './read-text.js';

/** Several times what the largest event comes to. */
const MAX_LINE_LENGTH = 16 * 1024 * 1024;

/** For a file that may be too large to hold. `source` is the flag that names it. */
export async function* bytesOfFile(path: string, source: string): AsyncIterable<Uint8Array> {
  try {
    yield* (path === STDIN ? process.stdin : createReadStream(path)) as AsyncIterable<Uint8Array>;
  } catch (error) {
    const { errno = 0, code = 'unknown error' } = error as NodeJS.ErrnoException;
    throw new CommandError(`${source} cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? code}.`);
  }
}

/** Lines without their endings, some at a time. */
export async function* linesOf(bytes: AsyncIterable<Uint8Array>, source: string): AsyncIterable<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new CommandError(`${source} is not UTF-8 text. Save it as UTF-8.`);
    }
  };
  let [rest, endedInReturn] = ['', false];
  for await (const chunk of bytes) {
    const text = decode(chunk);
    const fresh = endedInReturn ? text.replace(/^\n/, '') : text;
    const [first = '', ...others] = fresh.split(fresh.includes('\r') ? /\r\n|\r|\n/ : '\n');
    const lines = [rest + first, ...others];
    [rest, endedInReturn] = [lines.pop() ?? '', text.endsWith('\r')];
    if (rest.length > MAX_LINE_LENGTH) throw new CommandError(`${source} has a line of over 16 MiB.`);
    yield lines;
  }
  rest += decode();
  if (rest !== '') yield [rest];
}
