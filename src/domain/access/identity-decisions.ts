import { left, map, right } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision, IdentityKind } from '../aggregate.js';
import { nameKey, type IdentityId, type Name } from '../names.js';
import type { Access, AccessEvent } from './access.js';
import { isLastAdministrator } from './administrators.js';
import { mayGrantAllOf } from './authorization.js';
import { findIdentity, namesOf } from './identities.js';

const IN_EVENTS = { user: 'User', application: 'Application' } as const;

export const createIdentity =
  (kind: IdentityKind, id: IdentityId, name: Name): Decision<Access, AccessEvent> =>
  (access) =>
    namesOf(access, kind).has(nameKey(name))
      ? left({ type: 'NameTaken', what: kind })
      : right([{ type: `${IN_EVENTS[kind]}Created`, subject: id, name }]);

export const switchIdentity =
  (by: IdentityId, kind: IdentityKind, id: IdentityId, isActive: boolean): Decision<Access, AccessEvent> =>
  (access) => {
    const identity = findIdentity(access, id, kind);
    if (!identity) return left({ type: 'NotFound', what: kind });
    if (identity.isActive === isActive) return right([]);
    if (isActive) {
      return pipe(
        mayGrantAllOf(access, by, id),
        map(() => [{ type: `${IN_EVENTS[kind]}Enabled`, subject: id }]),
      );
    }
    if (isLastAdministrator(access, id)) return left({ type: 'LastAdministrator' });
    return right([{ type: `${IN_EVENTS[kind]}Disabled`, subject: id }]);
  };
