import * as TE from 'fp-ts/lib/TaskEither.js';
import { permissionsOf, rolesIn } from '../../domain/access/authorization.js';
import type { UseCase } from '../use-case.js';
import { originView, roleNames } from './views.js';

export const whoAmI: UseCase<'whoAmI'> =
  () =>
  ({ tenant: { access }, actor: { kind, id, name, tokenId } }) =>
    TE.right({
      kind,
      id,
      name,
      tokenId,
      roles: roleNames(access, rolesIn(access, id, 'tenant')),
      permissions: permissionsOf(access, id, 'tenant'),
      ...originView(access.users.get(id)?.external),
    });
