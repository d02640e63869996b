import { Buffer, isUtf8 } from 'node:buffer';

/** A file in a request. A linked one has no bytes. */
export interface File {
  /** As its part declares them, in lower case and without parameters. */
  readonly mediaTypes: readonly string[];
  readonly bytes: Buffer | undefined;
}

export interface FileText {
  readonly text: string;
  readonly bytesOf: (text: string) => Buffer;
}

/** Agents differ in what they make of other characters, or of padding in the middle, so neither is guessed at. */
export const fromBase64 = (text: string): Buffer | undefined =>
  /^[\w+/\s-]*(?:=[=\s]*)?$/.test(text) ? Buffer.from(text.replace(/\s+/g, ''), 'base64') : undefined;

export function fromPercent(text: string): Buffer {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const hex = bytes[at] === 0x25 /* % */ ? bytes.toString('latin1', at + 1, at + 3) : '';
    const isEscape = hex !== '' && /^[\da-f]{2}$/i.test(hex);
    bytes[length++] = isEscape ? parseInt(hex, 16) : (bytes[at] ?? 0);
    if (isEscape) at += 2;
  }
  return bytes.subarray(0, length);
}

const DECLARED_TEXT = /^text\/|[/+](?:json|xml|yaml|csv)$/;
// eslint-disable-next-line no-control-regex -- these are what text does not have
const BINARY = /[\0-\x08\x0e-\x19]/;

const encodedAs = (encoding: BufferEncoding, bytes: Buffer): FileText => ({
  text: bytes.toString(encoding),
  bytesOf: (text) => Buffer.from(text, encoding),
});

/** A file is text by its content, so that calling it something else hides nothing. */
export function textOf(bytes: Buffer, mediaTypes: readonly string[]): FileText | undefined {
  const mark = bytes.length % 2 === 0 && bytes.toString('hex', 0, 2);
  if (mark === 'fffe') return encodedAs('utf16le', bytes);
  if (mark === 'feff') {
    const { text, bytesOf } = encodedAs('utf16le', Buffer.from(bytes).swap16());
    return { text, bytesOf: (changed) => bytesOf(changed).swap16() };
  }
  if (isUtf8(bytes)) return encodedAs('utf8', bytes);
  const western = encodedAs('latin1', bytes);
  return mediaTypes.some((type) => DECLARED_TEXT.test(type)) || !BINARY.test(western.text) ? western : undefined;
}

/** How some formats begin, in hex, and the types that they go by. */
const SIGNATURES: readonly (readonly [start: RegExp, types: RegExp])[] = [
  [/^255044462d/, /pdf/],
  [/^89504e47/, /png/],
  [/^ffd8ff/, /jpe?g/],
  [/^474946383[79]61/, /gif/],
  [/^504b0304/, /zip|openxml|opendocument|macroenabled|archive/],
  [/^1f8b08/, /gzip|tar/],
  [/^(?:4d5a..00|7f454c46|c[ef]faedfe)/, /executable|msdownload|dosexec|elf|mach|sharedlib/],
];
const UNDECLARED = 'application/octet-stream';

/** What is wrong with a file's type, given those that are allowed. */
export function faultOfType({ mediaTypes, bytes }: File, allowed: readonly string[]): string | undefined {
  const declared = mediaTypes.length > 0 ? mediaTypes : [UNDECLARED];
  const isAllowed = (type: string) => [type, type.replace(/\/.*/, '/*')].some((entry) => allowed.includes(entry));
  if (!declared.every(isAllowed)) return 'file-type';
  const start = bytes?.toString('hex', 0, 8) ?? '';
  const fitting = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  return fitting && !declared.every((type) => type === UNDECLARED || fitting.test(type)) ? 'disguised-file' : undefined;
}
