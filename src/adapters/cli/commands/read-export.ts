import { isLeft } from 'fp-ts/lib/Either.js';
import { ExportCheck, type Seal } from '../../../application/audit/export-format.js';
import { publicKeysIn } from '../../../application/audit/signatures.js';
import { CommandError } from '../command-error.js';
import { counted } from '../output.js';
import { bytesOfFile, linesOf } from '../read-lines.js';
import { readText } from '../read-text.js';
import type { Terminal } from '../terminal.js';

interface Readers {
  /** Told of every line as it comes. */
  readonly lines?: (lines: readonly string[]) => void;
  /** Told of all but the seal. */
  readonly events?: (lines: readonly string[]) => void;
}

/** Reads an export to its end, and fails unless it agrees with its own seal. */
export async function readExport(
  terminal: Terminal,
  bytes: AsyncIterable<Uint8Array>,
  readers: Readers = {},
): Promise<Seal> {
  const check = new ExportCheck();
  let count = 0;
  const read = async () => {
    for await (const lines of linesOf(bytes, 'The export')) {
      const events = check.take(lines);
      readers.lines?.(lines);
      readers.events?.(events);
      count += lines.length;
    }
  };
  await terminal.during(() => `Reading the export: ${counted(count, 'line')}`, read());
  const seal = check.end();
  if (isLeft(seal)) throw new CommandError(`The export ${seal.left}.`);
  return seal.right;
}

/** Also checks that one of the keys in `keyFile` sealed it, if that is given. */
export async function verifyExport(terminal: Terminal, file: string, keyFile: string | undefined): Promise<Seal> {
  const keys = keyFile === undefined ? undefined : publicKeysIn(await readText(keyFile, '--public-key'));
  if (keys?.length === 0)
    throw new CommandError('--public-key holds no Ed25519 public key as PEM. "gatehouse audit public-key" prints one.');
  const seal = await readExport(terminal, bytesOfFile(file, '--file'));
  if (!keys || keys.includes(seal.publicKey)) return seal;
  throw new CommandError(
    'The export was not signed with that key: it is forged, or from another installation. If the master key has been ' +
      'rotated, use the key of that time, which "gatehouse audit public-key --all" includes.',
  );
}

export function coverageOf({ tenant, filter: { of, ...filter } }: Seal): string {
  const terms = Object.entries(filter).map(([name, value]) => `${name} ${[value].flat().join(' ')}`);
  const whose = of === 'installation' ? 'the installation itself' : `the tenant ${tenant}`;
  return terms.length === 0 ? `all of ${whose}` : `${whose}, and only ${terms.join(', ')}`;
}
