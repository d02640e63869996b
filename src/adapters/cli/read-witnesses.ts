import { createReadStream } from 'node:fs';
import { CHECKPOINT_TAG } from '../../application/api/proof-routes.js';
import { checkpointsIn, type Checkpoint } from '../../application/audit/checkpoint.js';
import { messageOf } from '../../application/effects.js';
import { CommandError } from './command-error.js';
import { counted } from './output.js';
import type { Terminal } from './terminal.js';

/** Room for a checkpoint, however it has been wrapped and indented. */
const LONGEST = 4096;

/** The text in pieces that split no checkpoint. */
async function* pieces(file: string): AsyncIterable<string> {
  let rest = '';
  for await (const chunk of createReadStream(file, 'utf8') as AsyncIterable<string>) {
    rest += chunk;
    const last = rest.lastIndexOf(CHECKPOINT_TAG);
    const end = last >= 0 && last > rest.length - LONGEST ? last : Math.max(0, rest.length - CHECKPOINT_TAG.length);
    yield rest.slice(0, end);
    rest = rest.slice(end);
  }
  yield rest;
}

/** The file may be a server's whole log, or anything else that checkpoints were pasted into. */
export async function readWitnesses(
  { terminal }: { readonly terminal: Terminal },
  file: string | undefined,
): Promise<Checkpoint[]> {
  if (file === undefined) return [];
  const found: (Checkpoint | undefined)[] = [];
  try {
    for await (const text of pieces(file)) found.push(...checkpointsIn(text));
  } catch (error) {
    throw new CommandError(`--checkpoint: ${messageOf(error)}`);
  }
  const whole = found.filter((checkpoint) => checkpoint !== undefined);
  const torn = found.length - whole.length;
  if (torn > 0) terminal.remark(`Left out, as cut short or garbled: ${counted(torn, 'checkpoint')} in ${file}.`);
  if (whole.length > 0) return whole;
  throw new CommandError(
    `${file} holds no whole checkpoint in UTF-8 text. One is eight words, of which the first is ${CHECKPOINT_TAG}`,
  );
}
