import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anything, array, object, text } from '../../../src/domain/json/positions.js';
import { JsonScanner } from '../../../src/domain/json/scanner.js';
import { Utf8Check } from '../../../src/domain/json/utf8.js';
import { choices, cuts, cutUp, JSON_LIMITS, seeded, spell } from '../../support/json-spellings.js';

const WATCHED = object({ taskId: text('task'), list: array(text('item')) });

function scan(chunks, root = anything(), limits = {}) {
  const [faults, found] = [[], []];
  const watcher = {
    scalar: (tag, _, value) => found.push([tag, value]),
    open() {},
    fault: ({ kind }) => faults.push(kind),
  };
  const scanner = new JsonScanner(root, watcher, { ...JSON_LIMITS, ...limits });
  for (const chunk of chunks) scanner.write(Buffer.from(chunk));
  scanner.end();
  return { faults, found };
}

function parses(json) {
  try {
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}

function agreesWithJsonParse(json, places) {
  expect(scan(cutUp(json, places)).faults.length === 0).toBe(parses(Buffer.from(json).toString()));
}

const fragment = fc.constantFrom(
  ...'{}[],:"\\/ \t\n\r\v\f\0\x1f\x7f\u00a0\ufeff-+.eE019ué😀',
  ...['true', 'false', 'null', 'tru', 'NaN', '"a"', '"a":', '\\u00e9', '\\u12', '\\n', '1.5', '[]', '{}'],
);
const document = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary', maxDepth: 4 }), choices())
  .map(([value, picks]) => spell(value, picks));

test('any JSON document is accepted, however it is chunked', () => {
  fc.assert(
    fc.property(document, cuts(), (json, places) => scan(cutUp(json, places)).faults.length === 0),
    seeded(500),
  );
});

test('a damaged document is accepted exactly if JSON.parse accepts it', () => {
  const damaged = fc
    .tuple(document, fc.nat(10_000), fc.nat(2), fc.option(fragment, { nil: '' }))
    .map(([json, place, removed, added]) => json.split('').toSpliced(place % (json.length + 1), removed, added));
  fc.assert(
    fc.property(damaged, cuts(), (units, places) => agreesWithJsonParse(units.join(''), places)),
    seeded(3000),
  );
});

test('a jumble of tokens is accepted exactly if JSON.parse accepts it', () => {
  fc.assert(
    fc.property(fc.array(fragment, { maxLength: 6 }), cuts(), (all, at) => agreesWithJsonParse(all.join(''), at)),
    seeded(10_000),
  );
});

test.each([
  ...['', '[1,]', '{"a":1,}', '{"a"}', '{"a":}', '{1:2}', '[}', '{]', '[1 2]', '{}{}', '1,', '[:]', '["a":1]'],
  ...['01', '-', '-0', '1.', '.1', '1e', '1E+2', '+1', '0x1', 'nulll', 'True', '"\\x"', '"\\u00g0"', '"a'],
])('%j is judged as JSON.parse judges it', (json) => agreesWithJsonParse(json, []));

test('every byte is noticed at every offset of a long string', () => {
  for (let code = 0; code < 0x100; code++) {
    for (let offset = 44; offset < 60; offset++) {
      agreesWithJsonParse(`"${'x'.repeat(offset)}${String.fromCharCode(code)}${'x'.repeat(9)}"`, [0]);
    }
  }
});

test('a watched string is decoded as JSON.parse decodes it', () => {
  const word = fc.string({ unit: 'binary', maxLength: 80 });
  fc.assert(
    fc.property(word, fc.array(word), choices(), cuts(), (taskId, list, picks, places) => {
      const { found, faults } = scan(cutUp(spell({ taskId, list, other: { taskId } }, picks), places), WATCHED);
      expect(faults).toEqual([]);
      expect(found.filter(([tag]) => tag === 'task')).toEqual([['task', taskId]]);
      expect(found.filter(([tag]) => tag === 'item').map(([, value]) => value)).toEqual(list);
    }),
    seeded(300),
  );
});

test('depth and values are allowed up to their limits and no further', () => {
  const nested = (depth) => ['['.repeat(depth), ']'.repeat(depth)];
  expect(scan(nested(8), anything(), { maxJsonDepth: 8 }).faults).toEqual([]);
  expect(scan(nested(9), anything(), { maxJsonDepth: 8 }).faults).toContain('too deep');
  expect(scan(['{"a":[1,"b",{}]}'], anything(), { maxJsonValues: 5 }).faults).toEqual([]);
  expect(scan(['{"a":[1,"b",{}]}'], anything(), { maxJsonValues: 4 }).faults).toEqual(['too many values']);
});

test.each([
  ['nesting past the limit', `"deep":${'{"a":['.repeat(500)}${']}'.repeat(500)}`],
  ['a key too long to keep', `"${'k'.repeat(20_000)}":{"taskId":"no"}`],
  ['a number that JSON lacks', '"score":NaN'],
  ['a raw line break in a string', '"text":"a\nb"'],
])('a watched value is still found after %s', (_, member) => {
  expect(scan([`{${member},"taskId":"t"}`], WATCHED).found).toEqual([['task', 't']]);
});

test('UTF-8 is judged alike however it is chunked', () => {
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.string({ unit: 'binary' }).map((each) => Buffer.from(each)) },
    { weight: 1, arbitrary: fc.uint8Array({ maxLength: 3 }) },
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), cuts(), (pieces, places) => {
      const [bytes, check] = [Buffer.concat([...pieces, Buffer.from('}')]), new Utf8Check()];
      return cutUp(bytes, places).every((chunk) => check.accepts(chunk)) === isUtf8(bytes);
    }),
    seeded(1000),
  );
});

test('in a long string, every kind of byte is judged as JSON.parse judges it, at every alignment', () => {
  for (const odd of [
    '"',
    '\\"',
    '\\',
    '\\\\',
    '\\x',
    '\0',
    '\x1f',
    ' ',
    '!',
    '#',
    '[',
    ']',
    '\x7f',
    'é',
    '\u00a2',
    '\u0700',
  ]) {
    for (let place = 1100; place < 1120; place++) {
      agreesWithJsonParse(`["${'a'.repeat(place)}${odd}${'z'.repeat(40)}"]`, []);
    }
  }
});

test('a watcher that takes no faults finds what follows a long string, whatever that holds and wherever it is cut', () => {
  const content = fc.array(
    fc.constantFrom('a'.repeat(37), 'b'.repeat(700), '"', '\\', '\n', 'é', '","taskId":"decoy'),
    { size: 'medium' },
  );
  fc.assert(
    fc.property(content, cuts(), (pieces, places) => {
      const found = [];
      const scanner = new JsonScanner(WATCHED, { scalar: (_tag, _kind, id) => found.push(id), open() {} }, JSON_LIMITS);
      for (const chunk of cutUp(JSON.stringify({ text: pieces.join(''), taskId: 'real' }), places))
        scanner.write(Buffer.from(chunk));
      expect(found).toEqual(['real']);
    }),
    seeded(1000),
  );
});
