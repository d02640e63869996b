import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { beforeEach, expect, test } from 'vitest';
import { revealed } from '../support/external-stores.js';

/**
 * What every ConnectionStore must do. `open(folderKeys)` maps those folders to new places, and gives
 * - `store`, and `refusedStore`, which has a wrong credential with MARKER in it;
 * - `put(folderKey, { token?, expiresIn?, state?, isForbidden? })`, which gives the new connection's id.
 */
export function connectionStoreContract(open) {
  const [mine, other, unmapped] = [randomUUID(), randomUUID(), randomUUID()];
  let bed;
  beforeEach(async () => {
    bed = await open([mine, other]);
  });
  const tokenOf = async (id, folder = mine) => revealed(await bed.store.token(folder, id));

  test.each([600, undefined])('a connection gives its token, which lasts %s seconds', async (expiresIn) => {
    const id = await bed.put(mine, { token: 'MARKER', expiresIn });
    expect(await tokenOf(id)).toEqual({ outcome: 'found', token: 'MARKER', expiresInSeconds: expiresIn });
    expect(inspect(await bed.store.token(mine, id), { depth: 9 })).not.toContain('MARKER');
  });

  test.each([
    ['disabled', { state: 'Disabled', token: 'stale' }],
    ['expired', { state: 'Expired', token: 'stale' }],
    ['failed', { state: 'Failed', token: 'stale' }],
    ['forbidden', { isForbidden: true, token: 'hidden' }],
    ['yieldsNoToken', {}],
  ])('a connection can be %s', async (outcome, fields) => {
    expect(await tokenOf(await bed.put(mine, fields))).toEqual({ outcome });
  });

  test.each(['Enabled', 'Disabled'])("another folder's connection is missing, when %s too", async (state) => {
    const id = await bed.put(other, { token: 'theirs', state });
    expect([mine, other, unmapped].map((folder) => bed.store.serves(folder))).toEqual([true, true, false]);
    for (const folder of [mine, unmapped]) expect(await tokenOf(id, folder)).toEqual({ outcome: 'missing' });
    expect(await tokenOf(id, other)).not.toEqual({ outcome: 'missing' });
  });

  test('no id leads to another connection', async () => {
    const [own, theirs] = [await bed.put(mine, { token: 'own' }), await bed.put(other, { token: 'theirs' })];
    const ids = [
      randomUUID(),
      '',
      '.',
      '..',
      `${own}?`,
      `${own}#`,
      `${own}\n`,
      `${theirs}/../${own}`,
      '%2F',
      "'",
      '\ud800',
    ];
    for (const id of ids) expect(await tokenOf(id), id).toEqual({ outcome: 'missing' });
  });

  test("a store that refuses the operator's credential is unavailable", async () => {
    const result = await bed.refusedStore.token(mine, await bed.put(mine, { token: 'a-token' }));
    expect(result).toEqual({ outcome: 'unavailable', problem: expect.stringContaining("refused the gateway's") });
    expect(result.problem).not.toContain('MARKER');
  });
}
