import { LABEL } from '../a2a/request-positions.js';
import type { JsonTap } from '../json/cursor.js';
import type { JsonKind } from '../json/positions.js';

/** Each span is two numbers: its offset, and then its length times `FLAGS` plus these flags. */
export const FLAGS = 64;
/** The label of its position, or `TEXT` for none. */
export const LABEL_BITS = 7;
export const TEXT = 7;
export const IS_KEY = 8;
export const IS_NUMBER = 16;
/** It lies inside a data part or the like, where the key before it says what it is. */
export const IS_NESTED = 32;

/** Notes where a request's text is while it is being scanned, so that guardrails need not parse it again. */
export class Spans implements JsonTap {
  readonly list: number[] = [];

  get heldBytes(): number {
    return this.list.length * Float64Array.BYTES_PER_ELEMENT;
  }

  token(label: number | undefined, kind: JsonKind | 'key', start: number, end: number, isNested: boolean): void {
    if (label === LABEL.protocol || kind === 'null' || kind === 'boolean') return;
    const flags =
      (label ?? TEXT) | (kind === 'key' ? IS_KEY : kind === 'number' ? IS_NUMBER : 0) | (isNested ? IS_NESTED : 0);
    this.list.push(start, (end - start) * FLAGS + flags);
  }

  open(label: number): void {
    if (label === LABEL.part) this.list.push(0, label);
  }
}
