import type { Buffer } from 'node:buffer';
import { LABEL } from '../a2a/request-positions.js';
import { fromBase64, fromPercent, textOf } from './files.js';
import type { Passage, Reader } from './passage.js';

const DATA_URL = /^\s*data:([^,]*),/i;
const BASE64_MARK = /;\s*base64\s*$/i;
/** Any other may hold the caller's text, as `application/pdf; name="…"` does. */
const PLAIN_TYPE = /^(?:[a-z]+\/[\w.+*-]+)?(?:\s*;\s*charset="?[\w-]+"?)?$/i;

const bareType = (text: string): string => (text.split(';', 1)[0] ?? '').trim().toLowerCase();

/** What one part says of a file. Its fields come in any order, so it is read once they have all come. */
export class PartFiles {
  readonly #mediaTypes: string[] = [];
  readonly #sources: (readonly [label: number, token: Passage])[] = [];

  constructor(private readonly reader: Reader) {}

  add(label: number, token: Passage): void {
    if (label === LABEL.mediaType) this.#declare(token, this.#mediaTypes);
    else this.#sources.push([label, token]);
  }

  /** False if a file cannot be decoded. */
  read(): boolean {
    return this.#sources.every(([label, token]) =>
      label === LABEL.fileLink ? this.#link(token) : this.#inline(token, fromBase64(token.text), this.#mediaTypes),
    );
  }

  #declare(type: Passage, mediaTypes: string[]): void {
    if (type.text.trim() !== '') mediaTypes.push(bareType(type.text));
    if (!PLAIN_TYPE.test(type.text.trim())) this.reader.passage(type);
  }

  #link(token: Passage): boolean {
    const [head, header] = DATA_URL.exec(token.text) ?? [];
    if (head === undefined || header === undefined) {
      this.reader.passage(token);
      this.reader.file({ mediaTypes: this.#mediaTypes, bytes: undefined });
      return true;
    }
    const [content, mediaTypes] = [token.text.slice(head.length), [...this.#mediaTypes]];
    const bytes = BASE64_MARK.test(header) ? fromBase64(content) : fromPercent(content);
    // The type and the content share a token, so a change to the second must keep one to the first.
    let type = header.replace(BASE64_MARK, '');
    const urlWith = (base64 = '') => `data:${type};base64,${base64}`;
    const withType = (changed: string) => {
      type = changed;
      return urlWith(bytes?.toString('base64'));
    };
    this.#declare({ ...token, text: type, encode: withType }, mediaTypes);
    return this.#inline(token, bytes, mediaTypes, urlWith);
  }

  #inline(token: Passage, bytes: Buffer | undefined, mediaTypes: string[], wrap = (base64: string) => base64): boolean {
    if (!bytes) return false;
    this.reader.file({ mediaTypes, bytes });
    const { text, bytesOf } = textOf(bytes, mediaTypes) ?? {};
    if (text && bytesOf)
      this.reader.passage({ ...token, text, encode: (all) => wrap(bytesOf(all).toString('base64')) });
    return true;
  }
}
