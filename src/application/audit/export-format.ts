import { createHash } from 'node:crypto';
import { left, right, type Either } from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import { listOf, matching, struct } from '../../domain/codec.js';
import { FolderKey, UNPRINTABLE } from '../../domain/names.js';
import { eventFilters, of, subjectId } from '../api/history-shapes.js';
import type { headingOf } from '../history/entry.js';
import type { Envelope } from '../history/envelope.js';
import { isSignatureOf } from './signatures.js';

// An export is lines of text, in JSON or CSV. The last is its seal, which signs itself and the hash of all the others.

export const EXPORT_FORMAT = 'gatehouse-export-1';

/** A line of JSON Lines. `names` has those of the identities and roles that its data mentions. */
export type ExportedEvent = ReturnType<typeof headingOf> &
  Pick<Envelope, 'stream' | 'schemaVersion' | 'data'> & { readonly names: Readonly<Record<string, string>> };

const PublicKey = matching('a key', /^[\w-]{43}$/);
const Signature = matching('a signature', /^[\w-]{86}$/);

const Seal = struct({
  format: t.literal(EXPORT_FORMAT),
  installation: t.string,
  tenant: t.string,
  /** Empty for all that the tenant has. */
  filter: struct({}, { of, folderKeys: listOf(FolderKey), subjectId, ...eventFilters }),
  at: t.string,
  by: t.string,
  count: t.number,
  hash: t.string,
  publicKey: PublicKey,
  signature: Signature,
});
export type Seal = t.TypeOf<typeof Seal>;

/** Leaves nothing that an editor, a terminal or a reader of lines would take for other than text. */
export const escaped = (text: string): string =>
  text.replace(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const newRunningHash = () => createHash('sha256');

function sealIn(line: string): Seal | undefined {
  const json = line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1);
  try {
    const seal: unknown = JSON.parse(line.startsWith('{') ? json : json.replaceAll('""', '"'));
    return Seal.is(seal) ? seal : undefined;
  } catch {
    return undefined;
  }
}

/** Checks an export line by line, in memory that does not grow with it. It says nothing of whose the key is. */
export class ExportCheck {
  readonly #hash = newRunningHash();
  #lines = 0;
  #last: string | undefined;
  #blanks = 0;

  /** Takes lines without their endings, and gives back those that are now known not to be the seal. */
  take(lines: readonly string[]): string[] {
    const settled: string[] = [];
    let text = '';
    for (const line of lines) {
      // An editor may add these at the end. Anywhere else they count.
      if (line.trim() === '') {
        this.#blanks++;
        continue;
      }
      if (this.#last !== undefined) {
        settled.push(this.#last);
        text += `${this.#last}\n`;
      }
      text += '\n'.repeat(this.#blanks);
      this.#lines += this.#blanks;
      this.#last = line;
      this.#blanks = 0;
    }
    this.#hash.update(text);
    this.#lines += settled.length;
    return settled;
  }

  /** A problem completes a sentence about the export. */
  end(): Either<string, Seal> {
    const line = this.#last ?? '';
    const seal = sealIn(line);
    if (!seal) return left('does not end in a seal: it is cut short, has been added to, or is no export of Gatehouse');
    const isCsv = !line.startsWith('{');
    if (!isSignatureOf(line.replace(seal.signature, ''), seal))
      return left(`has a last line that has been altered${isCsv ? ', as it is when a spreadsheet saves it' : ''}`);
    if (this.#hash.digest('hex') === seal.hash) return right(seal);
    const events = isCsv ? this.#lines - 1 : this.#lines;
    return events === seal.count
      ? left('has been altered: a line was edited, or lines were reordered')
      : left(`has been altered: it was signed with ${seal.count} events, and has lines for ${events}`);
  }
}
