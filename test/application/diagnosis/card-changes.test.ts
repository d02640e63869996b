import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardChanges } from '../../../src/application/diagnosis/card-changes.js';
import { readCard } from '../../../src/domain/a2a/card.js';
import { atOnce } from '../../support/at-once.js';

const url = 'https://agent.test/rpc';
const between = (before, after) =>
  atOnce(
    cardChanges(readCard(JSON.parse(JSON.stringify({ url, ...before }))).right, readCard({ url, ...after }).right),
  );
const named = (before, after) =>
  between(before, after).changes.map(({ of, name, change }) => `${of} ${name} ${change}`);

test.each([
  [{ a: 1, b: [{ x: 1, y: 2 }] }, { b: [{ y: 2, x: 1 }], a: 1 }, []],
  [{ n: 0 }, { n: -0 }, []],
  [{ capabilities: { streaming: true } }, { capabilities: {} }, ['field capabilities.streaming removed']],
  [{}, { constructor: null }, ['field constructor added']],
  [
    { skills: [{ id: 'a' }, { id: 'b' }] },
    { skills: [{ id: 'b' }, { id: 'a' }] },
    ['field skills (their order) changed'],
  ],
  [
    { skills: [{ id: 'a' }, { id: 'a', n: 1 }] },
    { skills: [{ id: 'a' }, { id: 'a', n: 2 }] },
    ['skill a[1].n changed'],
  ],
  [{ skills: null }, { skills: [] }, ['field skills changed']],
])('%j to %j', (before, after, expected) => expect(named(before, after)).toEqual(expected));

test('a query value that changes is noticed, and never shown', () => {
  for (const field of ['url', 'iconUrl']) {
    const drift = between({ [field]: `${url}?key=hunter1` }, { [field]: `${url}?key=hunter2` });
    expect(drift.changes).toHaveLength(1);
    expect(JSON.stringify(drift)).not.toContain('hunter');
  }
});

test('changes beyond the first 200 are counted', () => {
  const { changes, omittedChanges } = between({}, Object.fromEntries(Array.from({ length: 500 }, (_, n) => [n, n])));
  expect([changes.length, omittedChanges]).toEqual([200, 300]);
});

test('there are changes exactly when the cards differ', () => {
  const small = fc.constantFrom('a', 'b', null, 1, [], {});
  const skill = fc.oneof(small, fc.record({ id: small, name: small }, { requiredKeys: [] }));
  const card = fc.record({ skills: fc.array(skill, { maxLength: 2 }), more: small }, { requiredKeys: [] });
  const plain = (value) => JSON.parse(JSON.stringify(value));
  fc.assert(
    fc.property(card, card, (before, after) => {
      expect(named(before, after).length === 0).toBe(isDeepStrictEqual(plain(before), plain(after)));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
