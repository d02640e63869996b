import type { IdSpace, NamedId, Standing } from '../../domain/a2a/ownership.js';
import type { IdentityId } from '../../domain/names.js';

export interface TaskOwners {
  /**
   * Says whose each id was, and records the caller as the owner of those that were nobody's and are claimed.
   * Of concurrent claims exactly one wins. Once this resolves, the claims survive the death of the process.
   */
  settle(space: IdSpace, caller: IdentityId, ids: readonly NamedId[]): Promise<readonly Standing[]>;
}
