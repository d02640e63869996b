import { expect, test } from 'vitest';

export const space = (own = 'https://a', more = {}) => ({ tenantId: 'tenant', own: [own], linked: [], ...more });
export const task = (id, claim = false) => ({ kind: 'task', id, claim });
const context = (id, claim = false) => ({ kind: 'context', id, claim });

/** What every TaskOwners must do. `open` gives an empty one. */
export function taskOwnersContract(open) {
  test('an id belongs to the first who claims it, and asking claims nothing', async () => {
    const owners = await open();
    expect(await owners.settle(space(), 'bob', [task('t')])).toEqual(['nobody']);
    expect(await owners.settle(space(), 'alice', [task('t', true)])).toEqual(['nobody']);
    expect(await owners.settle(space(), 'bob', [task('t', true)])).toEqual(['theirs']);
    expect(await owners.settle(space(), 'alice', [task('t'), task('other')])).toEqual(['mine', 'nobody']);
  });

  test("an id that its owner asks for again and again is still nobody else's, and theirs nowhere else", async () => {
    const owners = await open();
    await owners.settle(space(), 'alice', [context('c', true)]);
    for (let turn = 0; turn < 3; turn++)
      expect(await owners.settle(space(), 'alice', [context('c')])).toEqual(['mine']);
    expect(await owners.settle(space(), 'alice', [context('c'), task('c')])).toEqual(['mine', 'nobody']);
    expect(await owners.settle(space(), 'bob', [context('c')])).toEqual(['theirs']);
    expect(await owners.settle(space('https://b'), 'alice', [context('c')])).toEqual(['nobody']);
  });

  test('of concurrent claims exactly one wins', async () => {
    const owners = await open();
    const callers = Array.from({ length: 20 }, (_, n) => `caller-${n}`);
    const ask = async (claim) =>
      (await Promise.all(callers.map((who) => owners.settle(space(), who, [context('c', claim)])))).flat();
    const claims = await ask(true);
    expect(claims.filter((standing) => standing !== 'theirs')).toEqual(['nobody']);
    expect((await ask(false)).indexOf('mine')).toBe(claims.indexOf('nobody'));
  });

  test('ids are kept apart by kind, tenant and destination, and compared exactly', async () => {
    const owners = await open();
    await owners.settle(space(), 'alice', [task('id\0é', true)]);
    expect(await owners.settle(space(), 'bob', [task('id\0é'), context('id\0é'), task('id'), task('ID\0é')])).toEqual([
      'theirs',
      'nobody',
      'nobody',
      'nobody',
    ]);
    expect(await owners.settle(space('https://b'), 'bob', [task('id\0é')])).toEqual(['nobody']);
    expect(await owners.settle(space('https://a', { tenantId: 'other' }), 'bob', [task('id\0é')])).toEqual(['nobody']);
  });

  test('owners follow an agent that moved, and a linked destination only takes contexts away', async () => {
    const owners = await open();
    await owners.settle(space('https://a'), 'alice', [task('t', true), context('c', true)]);
    const moved = space('https://b', { own: ['https://b', 'https://a'] });
    const linked = space('https://b', { linked: ['https://a'] });
    expect(await owners.settle(moved, 'alice', [task('t'), context('c')])).toEqual(['mine', 'mine']);
    expect(await owners.settle(moved, 'bob', [task('t', true), context('c', true)])).toEqual(['theirs', 'theirs']);
    expect(await owners.settle(linked, 'alice', [task('t'), context('c')])).toEqual(['nobody', 'nobody']);
    expect(await owners.settle(linked, 'bob', [task('t'), context('c', true)])).toEqual(['nobody', 'theirs']);
  });

  test("owning the same id at a server of one's own opens nobody's task", async () => {
    const owners = await open();
    await owners.settle(space('https://victim'), 'alice', [task('t', true)]);
    await owners.settle(space('https://own'), 'mallory', [task('t', true)]);
    for (const more of [
      { own: ['https://victim', 'https://own'] },
      { own: ['https://new', 'https://own', 'https://victim'] },
      { own: ['https://new', 'https://own'], linked: ['https://victim'] },
    ]) {
      expect(await owners.settle(space('', more), 'mallory', [task('t')])).toEqual(['theirs']);
    }
  });
}
