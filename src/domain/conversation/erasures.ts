import { right } from 'fp-ts/lib/Either.js';
import type { Actor, Aggregate, Decision } from '../aggregate.js';
import type { FolderKey, IdentityId, Instant } from '../names.js';

/** One conversation, or all that an identity has begun in the tenant. */
export type ErasureScope =
  { readonly taskId: string; readonly folderKey: FolderKey } | { readonly identityId: IdentityId };

export interface ErasureOrder {
  readonly id: string;
  readonly of: ErasureScope;
  readonly by: Actor;
  readonly at: Instant;
}

export type ErasureEvent = {
  readonly type: 'ErasureOrdered' | 'ErasureCompleted';
  readonly subject: string;
} & ErasureScope;

/** A tenant's orders that are not carried out yet. An order comes first, so that a crash cannot leave it half done. */
export type OpenErasures = Map<string, ErasureOrder>;

export const tenantErasures: Aggregate<OpenErasures, ErasureEvent> = {
  kind: 'erasures',
  schemaVersions: { ErasureOrdered: 1, ErasureCompleted: 1 },
  initial: () => new Map(),
  evolve(open, { type, subject: id, ...of }, { actor: by, at }) {
    if (type === 'ErasureOrdered') open.set(id, { id, of, by, at });
    else open.delete(id);
  },
};

export const orderErasure =
  (id: string, of: ErasureScope): Decision<OpenErasures, ErasureEvent> =>
  () =>
    right([{ type: 'ErasureOrdered', subject: id, ...of }]);

export const completeErasure =
  ({ id, of }: ErasureOrder): Decision<OpenErasures, ErasureEvent> =>
  (open) =>
    right(open.has(id) ? [{ type: 'ErasureCompleted', subject: id, ...of }] : []);
