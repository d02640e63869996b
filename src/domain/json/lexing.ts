import type { JsonKind } from './positions.js';

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

const byteSet = (characters: string): Uint8Array => {
  const set = new Uint8Array(256);
  for (const character of characters) set[character.charCodeAt(0)] = 1;
  return set;
};

export const ENDS_WORD = byteSet(' \t\r\n,:[]{}"');
export const IS_ESCAPE = byteSet('"\\/bfnrtu');
export const IS_HEX = byteSet('0123456789abcdefABCDEF');

const endsRun = (byte: number): boolean => byte === QUOTE || byte === BACKSLASH || byte < 0x20;

/** Finds the next quote, backslash or control character in a string; `bytes.length` if there is none. */
export function endOfRun(bytes: Uint8Array, from: number): number {
  const { length } = bytes;
  let at = from;
  for (const near = Math.min(from + 48, length); at < near; at++) if (endsRun(bytes[at] ?? 0)) return at;

  // Large bodies are nearly all long strings, so those are crossed four bytes at a time. Each subtraction sets the top
  // bit of a byte that is below 0x20, a quote or a backslash.
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  for (; at + 4 <= length; at += 4) {
    const word = words.getInt32(at, true);
    const hits = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
    if ((hits & ~word & 0x80808080) !== 0) break;
  }
  while (at < length && !endsRun(bytes[at] ?? 0)) at++;
  return at;
}

// Numbers and the three literals, as a state machine, since a word can be split between chunks.
const DIGITS = '0123456789';
const WORD_GRAMMAR: Record<string, Record<string, string>> = {
  invalid: {},
  start: { '-': 'minus', '0': 'zero', '123456789': 'integer', t: 't', f: 'f', n: 'n' },
  minus: { '0': 'zero', '123456789': 'integer' },
  zero: { '.': 'point', eE: 'e' },
  integer: { [DIGITS]: 'integer', '.': 'point', eE: 'e' },
  point: { [DIGITS]: 'fraction' },
  fraction: { [DIGITS]: 'fraction', eE: 'e' },
  e: { '+-': 'sign', [DIGITS]: 'exponent' },
  sign: { [DIGITS]: 'exponent' },
  exponent: { [DIGITS]: 'exponent' },
};
for (const literal of ['true', 'false', 'null']) {
  for (let length = 1; length <= literal.length; length++) {
    WORD_GRAMMAR[literal.slice(0, length)] = { [literal.charAt(length)]: literal.slice(0, length + 1) };
  }
}
const COMPLETE_WORDS: Record<string, JsonKind> = {
  zero: 'number',
  integer: 'number',
  fraction: 'number',
  exponent: 'number',
  true: 'boolean',
  false: 'boolean',
  null: 'null',
};

const states = Object.keys(WORD_GRAMMAR);
export const WORD_START = states.indexOf('start');
/** The kind of value that a word is if it ends in this state. */
export const WORD_KINDS = states.map((state) => COMPLETE_WORDS[state]);
/** The next state, at `state * 256 + byte`. */
export const WORD_STEPS = new Uint8Array(states.length * 256);
for (const [from, steps] of Object.entries(WORD_GRAMMAR)) {
  for (const [characters, to] of Object.entries(steps)) {
    for (const character of characters) {
      WORD_STEPS[states.indexOf(from) * 256 + character.charCodeAt(0)] = states.indexOf(to);
    }
  }
}

/** The text of a string token, given without its quotes. */
export function unescaped(raw: string): string {
  try {
    return JSON.parse(`"${raw}"`) as string;
  } catch {
    // The scanner has already reported the bad escape as a fault.
    return raw;
  }
}
