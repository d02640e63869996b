import { left, map, right } from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Decision } from '../aggregate.js';
import { nameKey, type IdentityId, type Name } from '../names.js';
import type { Access, AccessEvent } from './access.js';
import { isLastAdministrator } from './administrators.js';
import { mayGrantAllOf } from './authorization.js';

export const createUser =
  (id: IdentityId, name: Name): Decision<Access, AccessEvent> =>
  ({ userNames }) =>
    userNames.has(nameKey(name))
      ? left({ type: 'NameTaken', what: 'user' })
      : right([{ type: 'UserCreated', subject: id, name }]);

export const switchUser =
  (by: IdentityId, id: IdentityId, isActive: boolean): Decision<Access, AccessEvent> =>
  (access) => {
    const user = access.users.get(id);
    if (!user) return left({ type: 'NotFound', what: 'user' });
    if (user.isActive === isActive) return right([]);
    if (isActive) {
      return pipe(
        mayGrantAllOf(access, by, id),
        map(() => [{ type: 'UserEnabled', subject: id }]),
      );
    }
    if (isLastAdministrator(access, id)) return left({ type: 'LastAdministrator' });
    return right([{ type: 'UserDisabled', subject: id }]);
  };
