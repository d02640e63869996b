import { expect, test } from 'vitest';
import { differences, differencesMadeBy } from '../../../src/application/audit/difference.js';
import { withoutHashes } from '../../../src/application/audit/disclosure.js';

const sealed = (id) => ({ id, hash: `digest of ${id}`, keyId: 'key' });

test('an event of a kind that is yet to be written has its secrets and hashes masked, however deep they lie', () => {
  const [before, after] = [1, 2].map((n) => ({
    tokenHash: `digest ${n}`,
    hooks: [{ name: 'screen', url: `https://hook.example/${n}`, auth: { key: sealed(`id ${n}`) } }],
    pairs: [[sealed(`pair ${n}`)]],
  }));
  expect(differences(before, after)).toEqual([
    { field: 'tokenHash', before: '****', after: '****', secretChanged: true },
    { field: 'hooks.screen.url', before: 'https://hook.example/1', after: 'https://hook.example/2' },
    { field: 'hooks.screen.auth.key', before: '****', after: '****', secretChanged: true },
    { field: 'pairs', before: [['****']], after: [['****']], secretChanged: true },
  ]);
  expect(JSON.stringify(withoutHashes(after, ''))).not.toContain('digest');
});

test('a secret is seen to change also where something beside it does', () => {
  const [before, after] = [1, 2].map((n) => ({
    to: { url: `https://a.example/${n}?k=****`, query: sealed(`id ${n}`) },
  }));
  expect(differences(before, after)).toEqual([
    { field: 'to', before: before.to.url, after: after.to.url, secretChanged: true },
  ]);
});

test('a list whose items only change places has changed', () => {
  const rules = [{ name: 'first' }, { name: 'second' }];
  expect(differences({ rules }, { rules: rules.toReversed() })).toEqual([
    { field: 'rules (order)', before: ['first', 'second'], after: ['second', 'first'] },
  ]);
});

test("an id is shown as a name only where it stands for someone, and never in people's own text", () => {
  const nameOf = (id) => (id === 'id' ? 'Ada' : undefined);
  expect(differences({}, { setBy: 'id', description: 'id' }, nameOf).map(({ after }) => after)).toEqual(['Ada', 'id']);
});

test('a second rollback to the same revision says so as the first did', () => {
  const event = { stream: 'agents', type: 'AgentRolledBack', data: { toRevision: 1 } };
  expect(differencesMadeBy(event, { toRevision: 1 })).toEqual([{ field: 'toRevision', after: 1 }]);
});
