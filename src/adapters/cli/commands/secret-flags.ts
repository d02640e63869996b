import type { Command } from 'commander';
import { CommandError } from '../command-error.js';
import { readText } from '../read-text.js';

export const REENTER = '(needs a secret entered again)';

export const secretCell = ({ value, needsReentry }: { value: string; needsReentry?: boolean }): string =>
  needsReentry ? `${value} ${REENTER}` : value;

/** A flag for a secret, and its twin that keeps the secret off the command line. */
export const withSecretFlags = (command: Command, flag: string, what: string): Command =>
  command
    .option(`${flag} <text>`, `${what}; other users of this machine can see it`)
    .option(`${flag}-file <file>`, 'The same from a file; - reads standard input');

export async function givenSecret(flag: string, text: string | undefined, file: string | undefined) {
  if (text !== undefined && file !== undefined) throw new CommandError(`Give ${flag} or ${flag}-file, not both.`);
  // Editors and `echo` end a file with a line break, which is no part of the secret.
  const secret = file === undefined ? text : (await readText(file, `${flag}-file`)).replace(/(?<![\r\n])[\r\n]+$/, '');
  if (secret?.trim() !== '') return secret;
  throw new CommandError(`${file === undefined ? flag : `${flag}-file`} is empty. Is a shell variable unset?`);
}
