import { Buffer } from 'node:buffer';
import type { JsonLimits } from '../limits.js';
import { Cursor, type JsonTap, type JsonWatcher } from './cursor.js';
import * as grammar from './grammar.js';
import type { Position } from './positions.js';
import { QUOTE, skipBytes, skipWords, unescaped } from './strings.js';

// Imports are live bindings, which the compiler cannot fold into the loop as it does these constants.
const { BEGINS_TOKEN, CLOSES, COLUMNS, ENDS_TOKEN, FAULT, INTO_TEXT, OPENS, STATE, STEPS, VALUE_SHIFT } = grammar;
const { stateOf, tokenAt } = grammar;

const START = stateOf('before value', 'nothing');
const DONE = stateOf('after value', 'nothing');
const [OBJECT_BEGUN, ARRAY_BEGUN] = [stateOf('before first key', 'object'), stateOf('before first value', 'array')];
const [IN_OBJECT, IN_ARRAY] = [stateOf('after value', 'object'), stateOf('after value', 'array')];

/** The steps that need more than the table: outside watched positions, and inside them. */
const WHEN_SKIPPING = OPENS | CLOSES | FAULT;
const WHEN_WATCHING = WHEN_SKIPPING | BEGINS_TOKEN | ENDS_TOKEN;

const LARGE_CHUNK = 1024;
const SPACE = Buffer.from(' ');

/** An id may be written wholly in \u escapes, and an agent's page token may be longer than any id. */
const longestToken = ({ maxIdBytes }: JsonLimits): number => Math.max(maxIdBytes * 6, 8192);

/**
 * Reads JSON in chunks without building it. It checks the grammar, counts depth and values, and decodes only what
 * stands at the given positions, so its memory does not depend on the document's size or key order.
 */
export class JsonScanner<Tag> {
  /** To be set before the first byte. */
  tap: JsonTap | undefined;

  readonly #cursor: Cursor<Tag>;
  #state = START;
  /** For each open container, the state to go on in when a value in it ends. */
  readonly #containers = [DONE, 0, 0, 0, 0, 0, 0, 0];
  #depth = 0;
  #values = 0;
  #offset = 0;
  /** Where the current token's text begins in this chunk. */
  #tokenStart = 0;
  /** And where in the whole document. */
  #tokenOffset = 0;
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
    const { length } = bytes;
    const cursor = this.#cursor;
    const view = length < LARGE_CHUNK ? undefined : new DataView(bytes.buffer, bytes.byteOffset, length);
    const isChecked = this.watcher.fault !== undefined;
    const whenSkipping = this.tap ? WHEN_WATCHING : WHEN_SKIPPING;
    let state = this.#state;
    let values = 0;
    this.#tokenStart = 0;

    for (let at = 0; at < length;) {
      const step = STEPS[state + (COLUMNS[bytes[at] ?? 0] ?? 0)] ?? 0;
      const flags = step & (cursor.skipped > 0 ? whenSkipping : WHEN_WATCHING);
      values += step >> VALUE_SHIFT;
      state = flags === 0 ? step & STATE : this.#take(step, flags, state, bytes, at);
      at++;
      if ((step & INTO_TEXT) !== 0) at = view ? skipWords(bytes, view, at, isChecked) : skipBytes(bytes, at);
    }

    const token = tokenAt(state);
    if (token && this.#isWanted(token)) this.#carry(bytes, length);
    this.#state = state;
    this.#offset += length;
    if ((this.#values += values) > this.limits.maxJsonValues) this.watcher.fault?.({ kind: 'too many values' });
  }

  /** Ends the document, and makes ready for another. */
  end(): void {
    const offset = this.#offset;
    // Only what follows a number or a literal shows that it has ended.
    if (this.#state !== DONE && this.#depth === 0) this.write(SPACE);
    if (this.#state !== DONE) this.watcher.fault?.({ kind: 'syntax', offset });
    this.#depth = this.#values = this.#offset = 0;
    this.#state = START;
    this.#carried = undefined;
    this.#cursor.reset();
  }

  /** Does what a step's flags call for, and returns the next state. */
  #take(step: number, flags: number, state: number, bytes: Buffer, at: number): number {
    if ((flags & FAULT) !== 0) this.watcher.fault?.({ kind: 'syntax', offset: this.#offset + at });
    if ((flags & ENDS_TOKEN) !== 0) {
      if (this.tap) this.#endTapped(this.tap, tokenAt(state) ?? 'null', bytes, at);
      else this.#endToken(tokenAt(state) ?? 'null', bytes, at);
    }
    if ((flags & BEGINS_TOKEN) !== 0) {
      this.#tokenStart = bytes[at] === QUOTE ? at + 1 : at;
      this.#tokenOffset = this.#offset + this.#tokenStart;
    }
    if ((flags & OPENS) !== 0) return this.#open(bytes[at] === 0x7b /* { */, at);
    return (flags & CLOSES) !== 0 ? this.#close(at) : step & STATE;
  }

  #open(isObject: boolean, at: number): number {
    if (++this.#depth <= this.limits.maxJsonDepth) this.#containers[this.#depth] = isObject ? IN_OBJECT : IN_ARRAY;
    else this.watcher.fault?.({ kind: 'too deep' });
    if (this.tap && this.#cursor.next?.label !== undefined) this.tap.open(this.#cursor.next.label);
    this.#cursor.open(isObject ? 'object' : 'array', at);
    return isObject ? OBJECT_BEGUN : ARRAY_BEGUN;
  }

  #close(at: number): number {
    if (this.#depth === 0) return DONE;
    this.#cursor.close(at + 1);
    return this.#containers[--this.#depth] ?? IN_ARRAY;
  }

  #isWanted(token: grammar.TokenKind): boolean {
    return token === 'key' ? this.#cursor.skipped === 0 : this.#cursor.next?.tag !== undefined;
  }

  #carry(bytes: Buffer, end: number): void {
    const carried = this.#carried;
    if (carried === null) return;
    const part = bytes.subarray(this.#tokenStart, end);
    const fits = (carried?.length ?? 0) + part.length <= longestToken(this.limits);
    this.#carried = fits ? Buffer.concat(carried ? [carried, part] : [part]) : null;
  }

  #endTapped(tap: JsonTap, token: grammar.TokenKind, bytes: Buffer, end: number): void {
    const cursor = this.#cursor;
    const { label } = cursor;
    this.#endToken(token, bytes, end);
    if (token === 'key' && cursor.next) return;
    const isNested = cursor.skipped > 0;
    tap.token(token !== 'key' || isNested ? label : undefined, token, this.#tokenOffset, this.#offset + end, isNested);
  }

  #endToken(token: grammar.TokenKind, bytes: Buffer, end: number): void {
    if (!this.#isWanted(token)) return this.#deliver(token, undefined, 0, 0);
    if (this.#carried === undefined && end - this.#tokenStart <= longestToken(this.limits)) {
      return this.#deliver(token, bytes, this.#tokenStart, end);
    }
    this.#carry(bytes, end);
    const whole = this.#carried ?? undefined;
    this.#carried = undefined;
    if (!whole && token === 'key') this.watcher.fault?.({ kind: 'key too long' });
    this.#deliver(token, whole, 0, whole?.length ?? 0);
  }

  #deliver(token: grammar.TokenKind, bytes: Buffer | undefined, start: number, end: number): void {
    if (token !== 'key') this.#cursor.scalar(token, bytes && unescaped(bytes.toString(undefined, start, end)));
    else if (bytes) this.#cursor.key(bytes, start, end);
  }
}
