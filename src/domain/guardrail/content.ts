import type { Buffer } from 'node:buffer';
import type { Method } from '../a2a/methods.js';
import { LABEL } from '../a2a/request-positions.js';
import { unescaped } from '../json/strings.js';
import { PartFiles } from './part-files.js';
import type { Passage, Reader } from './passage.js';
import { FLAGS, IS_KEY, IS_NESTED, IS_NUMBER, LABEL_BITS, TEXT } from './spans.js';

/** A request as its scan left it. */
export interface Scanned {
  readonly body: Buffer;
  readonly spans: ArrayLike<number>;
  readonly method: Method;
}

/** 4.111111111111111e15 is a card's number to the agent that parses it. */
const spelledOut = (number: string): string => (/[.eE]/.test(number) ? String(Number(number)) : number);

function closesObject(body: Buffer, from: number, to: number): boolean {
  for (let at = from; at < to; at++) if (body[at] === 0x7d /* } */) return true;
  return false;
}

/** Tells the reader of all the text and files in a request. False if a file cannot be decoded. */
export function readContent({ body, spans, method }: Scanned, reader: Reader): boolean {
  const markBytes = body[0] === 0xef ? 3 : 0;
  const hasParameters = method.inProtocol && method.kind !== 'work';
  let files = new PartFiles(reader);
  let [key, lastEnd] = ['', 0];
  for (let at = 0; at < spans.length; at += 2) {
    const packed = spans[at + 1] ?? 0;
    const label = packed & LABEL_BITS;
    if (label === LABEL.parameter && hasParameters) continue;
    if (label === LABEL.part) {
      if (!files.read()) return false;
      files = new PartFiles(reader);
      continue;
    }

    const start = markBytes + (spans[at] ?? 0);
    const end = start + Math.floor(packed / FLAGS);
    const raw = body.toString('utf8', start, end);
    if (!(packed & IS_NESTED) || packed & IS_KEY || closesObject(body, lastEnd, start)) key = '';
    const token: Passage =
      packed & IS_NUMBER
        ? { text: spelledOut(raw), key, form: 'number', start, end }
        : { text: unescaped(raw), key, form: packed & IS_KEY ? 'key' : 'string', start: start - 1, end: end + 1 };
    if (packed & IS_KEY) key = token.text;
    lastEnd = end;

    if (label === TEXT || label === LABEL.parameter) reader.passage(token);
    // Some agents take a list of numbers, as `JSON.stringify` writes a buffer, for the file's bytes.
    else if (packed & (IS_NESTED | IS_NUMBER)) return false;
    else files.add(label, token);
  }
  return files.read();
}
