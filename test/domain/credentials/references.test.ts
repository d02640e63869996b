import { expect, test } from 'vitest';
import { readReferences } from '../../../src/domain/credentials/references.js';

test.each([
  ['%ASSETS/Key%', '%ASSETS/Key%'],
  ['Bearer %assets/Key%', 'Bearer %ASSETS/Key%'],
  ['%ASSETS/User%:%ASSETS/Key%', '%ASSETS/User%:%ASSETS/Key%'],
  ['hunter2 %ASSETS/Key%', '****%ASSETS/Key%'],
  ['Bearer hunter2%ASSETS/Key%100%', '****%ASSETS/Key%****'],
])('%s is shown as %s, which is shown as itself', (value, shown) => {
  expect([value, shown].map((text) => readReferences(text).right.shown)).toEqual([shown, shown]);
});

test('a percent sign alone is text', () => {
  expect(readReferences('100% of a%20b')).toEqual({ _tag: 'Right', right: undefined });
});

test('the references in one value are limited', () => {
  expect(readReferences('%ASSETS/Key%'.repeat(8)).right.assets).toEqual(['Key']);
  expect(readReferences('%ASSETS/Key%'.repeat(9)).left).toContain('more than 8');
});
