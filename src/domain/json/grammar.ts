// JSON's grammar as one table of steps, so that a scanner can stop at any byte and spends one lookup on most.
// Each state is there once for each kind of container, which leaves only brackets in need of a stack.
import type { JsonKind } from './positions.js';

export type Container = 'nothing' | 'array' | 'object';
export type TokenKind = JsonKind | 'key';

// A step is the next state, with flags for what happened at this byte.
export const STATE = 0xffff;
export const OPENS = 1 << 16;
export const CLOSES = 1 << 17;
export const FAULT = 1 << 18;
export const BEGINS_TOKEN = 1 << 19;
export const ENDS_TOKEN = 1 << 20;
/** The next state is inside a string, where plain text needs no steps. */
export const INTO_TEXT = 1 << 21;
export const VALUE_SHIFT = 22;
const BEGINS_VALUE = 1 << VALUE_SHIFT;

type Step = readonly [to: string, flags: number];

const SPACE = ' \t\r\n';
const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdefABCDEF`;

/** Numbers and literals: for each state, the characters that lead on from it. */
const WORDS: Record<string, Record<string, string>> = {
  start: { '-': 'minus', '0': 'zero', '123456789': 'integer', t: 't', f: 'f', n: 'n' },
  minus: { '0': 'zero', '123456789': 'integer' },
  zero: { '.': 'point', eE: 'e' },
  integer: { [DIGITS]: 'integer', '.': 'point', eE: 'e' },
  point: { [DIGITS]: 'fraction' },
  fraction: { [DIGITS]: 'fraction', eE: 'e' },
  e: { '+-': 'sign', [DIGITS]: 'exponent' },
  sign: { [DIGITS]: 'exponent' },
  exponent: { [DIGITS]: 'exponent' },
  junk: {},
};
for (const literal of ['true', 'false', 'null']) {
  for (let length = 1; length <= literal.length; length++) {
    WORDS[literal.slice(0, length)] = { [literal.charAt(length)]: literal.slice(0, length + 1) };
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

const wordAfter = (word: string, character: string): string =>
  Object.entries(WORDS[word] ?? {}).find(([characters]) => characters.includes(character))?.[1] ?? 'junk';

/** What may come between tokens: `v` stands for a value, `k` for a key and `]` for the container's end. */
const GAPS: Record<string, string> = {
  'before value': 'v',
  'before first value': 'v]',
  'before key': 'k',
  'before first key': 'k]',
  'after key': ':',
  'after value': ',]',
};

/** A byte that is out of place is flagged and then taken for what it looks like, so that scanning can go on. */
function stepInGap(gap: string, container: Container, character: string): Step {
  const allowed = gap === 'after value' && container === 'nothing' ? '' : (GAPS[gap] ?? '');
  const needing = (wanted: string) => (allowed.includes(wanted) ? 0 : FAULT);
  const value = BEGINS_VALUE | needing('v');
  if (SPACE.includes(character)) return [gap, 0];
  if (character === ':') return ['before value', needing(':')];
  if (character === ',') return [container === 'object' ? 'before key' : 'before value', needing(',')];
  if ('{['.includes(character)) return [gap, OPENS | value];
  if ('}]'.includes(character))
    return [gap, CLOSES | ((character === '}') === (container === 'object') ? needing(']') : FAULT)];
  if (character === '"') return allowed.includes('k') ? ['key', BEGINS_TOKEN] : ['string', BEGINS_TOKEN | value];
  const word = wordAfter('start', character);
  return [word, BEGINS_TOKEN | value | (word === 'junk' ? FAULT : 0)];
}

function stepInWord(word: string, container: Container, character: string): Step {
  if (!`${SPACE},:[]{}"`.includes(character)) {
    const next = wordAfter(word, character);
    return [next, next === 'junk' && word !== 'junk' ? FAULT : 0];
  }
  const [to, flags] = stepInGap('after value', container, character);
  return [to, flags | ENDS_TOKEN | (word in COMPLETE_WORDS ? 0 : FAULT)];
}

/** `escape` is a backslash just after one, and then the number of hex digits still to come. */
function stepInText(text: string, escape: string | undefined, character: string): Step {
  const needing = (characters: string) => (characters.includes(character) ? 0 : FAULT);
  if (escape === '\\') return [character === 'u' ? `${text} 4` : text, needing('"\\/bfnrtu')];
  if (escape !== undefined) return [escape === '1' ? text : `${text} ${Number(escape) - 1}`, needing(HEX)];
  if (character === '"') return [text === 'key' ? 'after key' : 'after value', ENDS_TOKEN];
  return [character === '\\' ? `${text} \\` : text, character < ' ' ? FAULT : 0];
}

function stepFrom(name: string, container: Container, character: string): Step {
  if (name in GAPS) return stepInGap(name, container, character);
  if (name in WORDS) return stepInWord(name, container, character);
  const [text = '', escape] = name.split(' ');
  return stepInText(text, escape, character);
}

/** The characters that the grammar tells apart. The first stands for all other text, the second for other control codes. */
const ALPHABET = `x\0${SPACE}${HEX}{}[],:"\\/+-.lnrstu`;
const WIDTH_BITS = 6;
const TEXTS = ['string', 'key'].flatMap((text) => ['', ' \\', ' 4', ' 3', ' 2', ' 1'].map((escape) => text + escape));
const NAMES = [...Object.keys(GAPS), ...Object.keys(WORDS), ...TEXTS];
const CONTAINERS = ['nothing', 'array', 'object'] as const;
const STATES = CONTAINERS.flatMap((container) => NAMES.map((name) => ({ name, container })));

export const stateOf = (name: string, container: Container): number =>
  (CONTAINERS.indexOf(container) * NAMES.length + NAMES.indexOf(name)) << WIDTH_BITS;

/** Each byte's column in `STEPS`. */
export const COLUMNS = Uint8Array.from({ length: 256 }, (_, byte) =>
  Math.max(ALPHABET.indexOf(String.fromCharCode(byte)), byte < 0x20 ? 1 : 0),
);

/** The step for a state and a byte is at `state + COLUMNS[byte]`. */
export const STEPS = new Int32Array(STATES.length << WIDTH_BITS);
for (const { name, container } of STATES) {
  for (let column = 0; column < ALPHABET.length; column++) {
    const [to, flags] = stepFrom(name, container, ALPHABET.charAt(column));
    STEPS[stateOf(name, container) + column] =
      stateOf(to, container) | flags | (to === 'string' || to === 'key' ? INTO_TEXT : 0);
  }
}

const TOKENS = STATES.map(({ name }): TokenKind | undefined => {
  if (name in GAPS) return undefined;
  if (name in WORDS) return COMPLETE_WORDS[name] ?? 'null';
  return name.startsWith('key') ? 'key' : 'string';
});

/** The kind of token that a state is inside of, if any. */
export const tokenAt = (state: number): TokenKind | undefined => TOKENS[state >> WIDTH_BITS];
