import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { ByteQueue, wholeOf } from '../../src/domain/byte-queue.js';
import { SLICE } from '../../src/domain/sliced.js';
import { atOnce } from '../support/at-once.js';

test('bytes that came one at a time are held in order, in chunks of 4 KiB', () => {
  const [bytes, queue] = [randomBytes(400_000), new ByteQueue()];
  for (let at = 0; at < bytes.length; at++) queue.push(bytes.subarray(at, at + 1));
  const chunks = queue.take();
  expect(Buffer.concat(chunks).equals(bytes)).toBe(true);
  expect(chunks.length).toBeLessThan(bytes.length / 4096 + 64);
});

test('a large body is joined in slices, and a small one at once', () => {
  const chunks = Array.from({ length: 40 }, () => randomBytes(SLICE / 4));
  expect(atOnce(wholeOf(chunks)).equals(Buffer.concat(chunks))).toBe(true);
  expect([...wholeOf(chunks)].length).toBeGreaterThan(5);
  expect([...wholeOf(chunks.slice(0, 4))]).toEqual([]);
});
