import { Buffer } from 'node:buffer';
import type { JsonLimits } from '../limits.js';
import { Cursor, type JsonWatcher } from './cursor.js';
import * as lexing from './lexing.js';
import type { Position } from './positions.js';

const { BACKSLASH, ENDS_WORD, IS_ESCAPE, IS_HEX, QUOTE, WORD_KINDS, WORD_START, WORD_STEPS } = lexing;

// What the grammar allows next, as bits.
const VALUE = 1;
const KEY = 2;
const COLON = 4;
const COMMA = 8;
const CLOSE = 16;

type Token = 'none' | 'key' | 'string' | 'word';

/** In `#escape`: just after a backslash. The values 1 to 4 count the hex digits still to come. */
const AFTER_BACKSLASH = 5;

/** An id may be written wholly in \u escapes, and an agent's page token may be longer than any id. */
const longestToken = ({ maxIdBytes }: JsonLimits): number => Math.max(maxIdBytes * 6, 8192);

/**
 * Reads JSON in chunks without building it. It checks the grammar, counts depth and values, and decodes only what
 * stands at the given positions, so its memory does not depend on the document's size or key order.
 */
export class JsonScanner<Tag> {
  readonly #cursor: Cursor<Tag>;
  /** For each open container, whether it is an object. */
  readonly #isObject: boolean[] = [];
  #depth = 0;
  #values = 0;
  #offset = 0;
  #allowed = VALUE;

  #token: Token = 'none';
  #escape = 0;
  #hasEscapes = false;
  #word = WORD_START;
  /** The part of a wanted token that came in earlier chunks; null once it is too long. */
  #carried: Buffer | null | undefined;

  constructor(
    root: Position<Tag>,
    private readonly watcher: JsonWatcher<Tag>,
    private readonly limits: JsonLimits,
  ) {
    this.#cursor = new Cursor(root, watcher);
  }

  /** Whether an object or array has begun and not ended. */
  get isUnfinished(): boolean {
    return this.#depth > 0;
  }

  write(bytes: Buffer): void {
    let at = 0;
    if (this.#token === 'word') at = this.#readWord(bytes, 0);
    else if (this.#token !== 'none') at = this.#readString(bytes, 0);

    while (at < bytes.length) {
      const byte = bytes[at] ?? 0;
      switch (byte) {
        case QUOTE:
          this.#token = (this.#allowed & KEY) === 0 ? 'string' : 'key';
          this.#hasEscapes = false;
          if (this.#token === 'string') this.#beginValue(at);
          at = this.#readString(bytes, at + 1);
          continue;
        case 0x3a: // :
          this.#require(COLON, at);
          this.#allowed = VALUE;
          break;
        case 0x2c: // ,
          this.#require(COMMA, at);
          this.#allowed = this.#inObject() ? KEY : VALUE;
          break;
        case 0x7b: // {
        case 0x5b: // [
          this.#open(byte === 0x7b, at);
          break;
        case 0x7d: // }
        case 0x5d: // ]
          this.#close(byte === 0x7d, at);
          break;
        case 0x20:
        case 0x0a:
        case 0x0d:
        case 0x09:
          break;
        default:
          this.#token = 'word';
          this.#word = WORD_START;
          this.#beginValue(at);
          at = this.#readWord(bytes, at);
          continue;
      }
      at++;
    }
    this.#offset += bytes.length;
  }

  /** Ends the document, and makes ready for another. */
  end(): void {
    if (this.#token === 'word') this.write(Buffer.from(' '));
    if (this.#token !== 'none' || this.#allowed !== 0) this.#syntaxFault(0);
    this.#depth = this.#values = this.#offset = this.#escape = 0;
    this.#allowed = VALUE;
    this.#token = 'none';
    this.#carried = undefined;
    this.#cursor.reset();
  }

  #syntaxFault(at: number): void {
    this.watcher.fault?.({ kind: 'syntax', offset: this.#offset + at });
  }

  #require(wanted: number, at: number): void {
    if ((this.#allowed & wanted) === 0) this.#syntaxFault(at);
  }

  #inObject(): boolean {
    return this.#depth > 0 && this.#isObject[this.#depth - 1] === true;
  }

  #beginValue(at: number): void {
    this.#require(VALUE, at);
    if (++this.#values > this.limits.maxJsonValues) this.watcher.fault?.({ kind: 'too many values' });
  }

  #endValue(): void {
    this.#allowed = this.#depth === 0 ? 0 : COMMA | CLOSE;
  }

  #open(isObject: boolean, at: number): void {
    this.#beginValue(at);
    if (this.#depth < this.limits.maxJsonDepth) this.#isObject[this.#depth] = isObject;
    else this.watcher.fault?.({ kind: 'too deep' });
    this.#depth++;
    this.#allowed = (isObject ? KEY : VALUE) | CLOSE;
    this.#cursor.open(isObject ? 'object' : 'array', at);
  }

  #close(isObject: boolean, at: number): void {
    this.#require(this.#inObject() === isObject ? CLOSE : 0, at);
    if (this.#depth === 0) return;
    this.#depth--;
    this.#endValue();
    this.#cursor.close(at + 1);
  }

  /** Returns the offset after the closing quote, or the chunk's length. */
  #readString(bytes: Buffer, start: number): number {
    let at = start;
    while (at < bytes.length) {
      if (this.#escape === 0) at = lexing.endOfRun(bytes, at);
      if (at === bytes.length) break;
      const byte = bytes[at] ?? 0;
      if (this.#escape !== 0) {
        this.#readEscape(byte, at);
      } else if (byte === QUOTE) {
        this.#endToken(bytes, start, at);
        return at + 1;
      } else if (byte === BACKSLASH) {
        this.#escape = AFTER_BACKSLASH;
        this.#hasEscapes = true;
      } else {
        this.#syntaxFault(at);
      }
      at++;
    }
    this.#carry(bytes, start, at);
    return at;
  }

  #readEscape(byte: number, at: number): void {
    const first = this.#escape === AFTER_BACKSLASH;
    if ((first ? IS_ESCAPE : IS_HEX)[byte] === 0) this.#syntaxFault(at);
    this.#escape = first && byte !== 0x75 /* u */ ? 0 : this.#escape - 1;
  }

  /** Returns the offset after the number or literal, or the chunk's length. */
  #readWord(bytes: Buffer, start: number): number {
    let at = start;
    let state = this.#word;
    for (; at < bytes.length && ENDS_WORD[bytes[at] ?? 0] === 0; at++) {
      state = WORD_STEPS[state * 256 + (bytes[at] ?? 0)] ?? 0;
    }
    this.#word = state;
    if (at === bytes.length) {
      this.#carry(bytes, start, at);
      return at;
    }
    if (WORD_KINDS[state] === undefined) this.#syntaxFault(start);
    this.#endToken(bytes, start, at);
    return at;
  }

  #isWanted(): boolean {
    return this.#token === 'key' ? this.#cursor.skipped === 0 : this.#cursor.next?.tag !== undefined;
  }

  #carry(bytes: Buffer, start: number, end: number): void {
    const carried = this.#carried;
    if (carried === null || !this.#isWanted()) return;
    const fits = (carried?.length ?? 0) + end - start <= longestToken(this.limits);
    this.#carried = fits ? Buffer.concat([...(carried ? [carried] : []), bytes.subarray(start, end)]) : null;
  }

  #endToken(bytes: Buffer, start: number, end: number): void {
    if (!this.#isWanted()) {
      this.#deliver(undefined, 0, 0);
    } else if (this.#carried === undefined && end - start <= longestToken(this.limits)) {
      this.#deliver(bytes, start, end);
    } else {
      this.#carry(bytes, start, end);
      const whole = this.#carried ?? undefined;
      this.#carried = undefined;
      if (!whole && this.#token === 'key') this.watcher.fault?.({ kind: 'key too long' });
      this.#deliver(whole, 0, whole?.length ?? 0);
    }
  }

  #deliver(bytes: Buffer | undefined, start: number, end: number): void {
    const token = this.#token;
    this.#token = 'none';
    if (token === 'key') {
      this.#allowed = COLON;
      if (bytes) this.#cursor.key(bytes, start, end);
      return;
    }
    this.#endValue();
    const text = bytes?.toString('utf8', start, end);
    if (token === 'word') this.#cursor.scalar(WORD_KINDS[this.#word] ?? 'null', text);
    else this.#cursor.scalar('string', text !== undefined && this.#hasEscapes ? lexing.unescaped(text) : text);
  }
}
