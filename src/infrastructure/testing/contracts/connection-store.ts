import { notDeepStrictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import type { ConnectionStore } from '../../../application/ports/external-stores.js';
import type { FolderKey } from '../../../domain/names.js';
import { Secret } from '../../../domain/secret.js';
import { isUnavailable, MINE, MISSING, OTHER, servesOnlyMapped, UNMAPPED, type OpenFor } from './external-store.js';
import { same, testsOf, type Test } from './suite.js';

export interface StoredConnection {
  readonly token?: string;
  /** In seconds. */
  readonly expiresIn?: number | undefined;
  /** By default `Enabled`. */
  readonly state?: 'Enabled' | 'Disabled' | 'Expired' | 'Failed';
  /** The operator may not read it. */
  readonly isForbidden?: boolean;
}

export interface ConnectionBed {
  readonly store: ConnectionStore;
  /** The same store under a wrong credential, which has MARKER in it. */
  readonly refusedStore: ConnectionStore;
  /** Gives the new connection's id. */
  put(folderKey: FolderKey, connection: StoredConnection): string | Promise<string>;
}

const OUTCOMES: Record<string, StoredConnection> = {
  disabled: { state: 'Disabled', token: 'stale' },
  expired: { state: 'Expired', token: 'stale' },
  failed: { state: 'Failed', token: 'stale' },
  forbidden: { isForbidden: true, token: 'hidden' },
  yieldsNoToken: {},
};

/** What every ConnectionStore must do. */
export function connectionStoreContract(test: Test, open: OpenFor<ConnectionBed>): void {
  const it = testsOf(test, () => open([MINE, OTHER]));

  it('a connection gives its token as a Secret, and how long that lasts if it is known', async (bed) => {
    for (const expiresIn of [600, undefined]) {
      const result = await bed.store.token(MINE, await bed.put(MINE, { token: 'a-token', expiresIn }));
      same(result, { outcome: 'found', token: new Secret('a-token'), expiresInSeconds: expiresIn });
    }
  });

  for (const [outcome, connection] of Object.entries(OUTCOMES)) {
    it(`a connection can be ${outcome}`, async (bed) => {
      same(await bed.store.token(MINE, await bed.put(MINE, connection)), { outcome });
    });
  }

  for (const state of ['Enabled', 'Disabled'] as const) {
    it(`another folder's connection is missing, when ${state} too`, async (bed) => {
      const id = await bed.put(OTHER, { token: 'theirs', state });
      servesOnlyMapped(bed.store);
      for (const folder of [MINE, UNMAPPED]) same(await bed.store.token(folder, id), MISSING);
      notDeepStrictEqual((await bed.store.token(OTHER, id)).outcome, 'missing');
    });
  }

  it('no id leads to another connection', async (bed) => {
    const [own, theirs] = [await bed.put(MINE, { token: 'own' }), await bed.put(OTHER, { token: 'theirs' })];
    const nearOwn = [`${own}?`, `${own}#`, `${own}\n`, `${theirs}/../${own}`];
    for (const id of [randomUUID(), '', '.', '..', '%2F', "'", '\ud800', ...nearOwn]) {
      same(await bed.store.token(MINE, id), MISSING, id);
    }
  });

  it("a store that refuses the operator's credential is unavailable", async (bed) => {
    isUnavailable(await bed.refusedStore.token(MINE, await bed.put(MINE, { token: 'a-token' })));
  });
}
