import type { Buffer } from 'node:buffer';
import { LABEL } from '../a2a/request-positions.js';
import { unescaped } from '../json/strings.js';
import { fromBase64, textOf, type File } from './files.js';
import { FLAGS, IS_KEY, IS_NESTED, IS_NUMBER, LABEL_BITS } from './spans.js';

/** A request as its scan left it. */
export interface Scanned {
  readonly body: Buffer;
  readonly spans: ArrayLike<number>;
  /** Whether its method is one of A2A's. */
  readonly inProtocol: boolean;
}

/** One piece of a request's text. */
export interface Passage {
  readonly text: string;
  /** The key that it is the value of, or blank. */
  readonly key: string;
  readonly form: 'string' | 'key' | 'number';
  /** Where its token is in the body, quotes included. */
  readonly start: number;
  readonly end: number;
  /** For a file: turns text back into what the token holds. */
  readonly encode?: (text: string) => string;
}

export interface Reader {
  passage(passage: Passage): void;
  file(file: File): void;
}

const DATA_URL = /^\s*data:([^,]{0,1024}?)(;\s*base64\s*)?,/i;
const bareType = (text: string): string => (text.split(';', 1)[0] ?? '').trim().toLowerCase();

/** What one part says of a file. Its fields come in any order. */
interface Part {
  readonly mediaTypes: string[];
  readonly sources: (readonly [label: number, token: Passage])[];
}

function readFiles({ mediaTypes: declared, sources }: Part, reader: Reader): boolean {
  for (const [label, token] of sources) {
    const [head = '', type, base64] = (label === LABEL.fileLink && DATA_URL.exec(token.text)) || [];
    const mediaTypes = type ? [...declared, bareType(type)] : declared;
    if (label === LABEL.fileLink && base64 === undefined) {
      reader.passage(token);
      reader.file({ mediaTypes, bytes: undefined });
      continue;
    }
    const bytes = fromBase64(token.text.slice(head.length));
    if (!bytes) return false;
    reader.file({ mediaTypes, bytes });
    const { text, bytesOf } = textOf(bytes, mediaTypes) ?? {};
    if (text && bytesOf) reader.passage({ ...token, text, encode: (all) => head + bytesOf(all).toString('base64') });
  }
  return true;
}

/** 4.111111111111111e15 is a card's number to the agent that parses it. */
const spelledOut = (number: string): string => (/[.eE]/.test(number) ? String(Number(number)) : number);

/** Tells the reader of all the text and files in a request. False if a file cannot be decoded. */
export function readContent({ body, spans, inProtocol }: Scanned, reader: Reader): boolean {
  const markBytes = body[0] === 0xef ? 3 : 0;
  let part: Part = { mediaTypes: [], sources: [] };
  let key = '';
  for (let at = 0; at < spans.length; at += 2) {
    const packed = spans[at + 1] ?? 0;
    const label = packed & LABEL_BITS;
    if (label === LABEL.parameter && inProtocol) continue;
    if (label === LABEL.part) {
      if (!readFiles(part, reader)) return false;
      part = { mediaTypes: [], sources: [] };
      continue;
    }

    const start = markBytes + (spans[at] ?? 0);
    const end = start + Math.floor(packed / FLAGS);
    const raw = body.toString('utf8', start, end);
    if (!(packed & IS_NESTED) || packed & IS_KEY) key = '';
    const token: Passage =
      packed & IS_NUMBER
        ? { text: spelledOut(raw), key, form: 'number', start, end }
        : { text: unescaped(raw), key, form: packed & IS_KEY ? 'key' : 'string', start: start - 1, end: end + 1 };
    if (packed & IS_KEY) key = token.text;

    if (label === LABEL.fileBytes || label === LABEL.fileLink) part.sources.push([label, token]);
    else if (label !== LABEL.mediaType) reader.passage(token);
    else if (token.text.trim() !== '') part.mediaTypes.push(bareType(token.text));
  }
  return readFiles(part, reader);
}
