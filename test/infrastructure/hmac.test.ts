import { createHmac, hash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hmacWith, isSameMac } from '../../src/infrastructure/keys/hmac.js';

test("it is Node's own HMAC, for any key and one message after another", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 64, size: 'max' }), fc.array(fc.string()), (key, texts) => {
    const hmac = hmacWith(Buffer.from(key));
    const hashes = texts.map((text) => hash('sha256', text));
    expect(hashes.map(hmac)).toEqual(hashes.map((each) => createHmac('sha256', key).update(each).digest('hex')));
  });
  fc.assert(property, { seed: 1 });
});

test('a MAC that differs anywhere, or in length, is not the same', () => {
  expect(['abc', 'xbc', 'abx', 'ab', 'abcd', ''].map((given) => isSameMac('abc', given))).toEqual([
    true,
    ...Array(5).fill(false),
  ]);
});
