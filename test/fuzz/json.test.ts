import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMessage } from '../../src/domain/a2a/message-parser.js';
import { readParts } from '../../src/domain/a2a/read-message.js';
import { buildJson, parseBytes, parseText } from '../../src/domain/json/build.js';
import { allBut, piecesOf, stringify } from '../../src/domain/json/write.js';
import { SLICE } from '../../src/domain/sliced.js';
import { atOnce } from '../support/at-once.js';
import { JSON_LIMITS, seeded } from '../support/json-spellings.js';
import { anyValue, asJson, parsed, scratched } from './damage.js';

const documents = asJson(fc.oneof(fc.jsonValue(), fc.dictionary(fc.constantFrom('__proto__', 'a', '1', ''), anyValue)));

test('a document, sound or damaged, is built as JSON.parse builds it', () => {
  fc.assert(
    fc.property(scratched(documents), (text) => {
      const { right } = atOnce(buildJson(Buffer.from(text), JSON_LIMITS));
      expect(JSON.stringify(right)).toBe(JSON.stringify(parsed(text)));
    }),
    seeded(2000),
  );
});

const ESCAPES = ['\\\\', '\\"', '\\n', '\\u00e9', '\\ud83d\\ude00', '\\ud800', 'é', '天', '😀', 'u', 'x'];
/** A string whose escapes and characters of several bytes lie across the end of a slice. */
const acrossSlices = fc
  .tuple(fc.nat(24), fc.array(fc.constantFrom(...ESCAPES), { minLength: 12, maxLength: 24 }))
  .map(([back, units]) => `"${'x'.repeat(SLICE - back)}${units.join('')}"`);

test('a long string is read and written alike wherever a slice ends', () => {
  fc.assert(
    fc.property(acrossSlices, (string) => {
      const value = JSON.parse(string);
      expect(atOnce(parseBytes(Buffer.from(string), JSON_LIMITS)).right === value).toBe(true);
      expect(atOnce(parseText(string, JSON_LIMITS)).right === value).toBe(true);
      const bytes = Buffer.concat([...piecesOf({ value })].map((piece) => Buffer.from(piece)));
      expect(String(bytes) === JSON.stringify({ value })).toBe(true);
    }),
    seeded(200),
  );
});

test('a large value is written in pieces as JSON.stringify writes it whole', () => {
  const long = 'x'.repeat(SLICE);
  fc.assert(
    fc.property(anyValue, anyValue, (before, after) => {
      const value = { before, absent: undefined, list: [before, { long, after }, long, after], last: [] };
      expect([...allBut(']}', piecesOf(value)), ']}'].join('') === JSON.stringify(value)).toBe(true);
    }),
    seeded(100),
  );
});

test("a message's data and metadata come out as they went in, numbers that no double holds included", () => {
  fc.assert(
    fc.property(documents, documents, (data, other) => {
      const kept = `[12345678901234567890123,${data},{"parts":[{"data":1e999}]}]`;
      const json = `{"parts":[{"data":${kept},"metadata":{"a":${kept}}}],"metadata":{"a":${kept}},"other":${other}}`;
      expect(stringify(atOnce(parseMessage(Buffer.from(json), 'message', JSON_LIMITS)).right)).toBe(json);
    }),
    seeded(500),
  );
});

test('long work yields at least once for each slice of its input, and short work never does', () => {
  const yields = (json) => [...parseBytes(Buffer.from(json), JSON_LIMITS)].length;
  const size = 10 * SLICE;
  for (const json of [`"${'é'.repeat(size / 2)}"`, `[${'{},'.repeat(size / 3)}0]`, `0${' '.repeat(size)}`])
    expect(yields(json)).toBeGreaterThanOrEqual(9);
  expect(yields('{"a":[1]}')).toBe(0);
});

test("a long file's bytes are the same in either alphabet, with any line breaks, and refused with anything else in them", () => {
  const read = (raw) => atOnce(readParts([{ raw }]))[0]?.bytes;
  const spoilt = fc.tuple(fc.integer({ min: SLICE - 4, max: SLICE + 4 }), fc.constantFrom('=', '*', 'é'));
  fc.assert(
    fc.property(
      fc.nat(9),
      fc.constantFrom('base64', 'base64url'),
      fc.integer({ min: 60, max: 80 }),
      spoilt,
      (more, alphabet, width, [at, stray]) => {
        const bytes = Buffer.alloc(SLICE + more, '\xfb\xff\xfe!', 'latin1');
        const [text, canonical] = [bytes.toString(alphabet), bytes.toString('base64')];
        expect(read(text) === canonical).toBe(true);
        expect(read(text.replace(new RegExp(`.{${width}}`, 'g'), '$&\r\n')) === canonical).toBe(true);
        expect(read(text.slice(0, at - 1) + stray + text.slice(at))).toBeUndefined();
      },
    ),
    seeded(50),
  );
});
