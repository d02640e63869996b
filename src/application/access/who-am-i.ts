import * as TE from 'fp-ts/lib/TaskEither.js';
import { permissionsOf } from '../../domain/access/authorization.js';
import type { UseCase } from '../use-case.js';
import { memberView } from './views.js';

export const whoAmI: UseCase<'whoAmI'> =
  () =>
  ({ tenant: { access }, actor: { id, name, tokenId } }) => {
    const member = access.members.get(id);
    const roles = member ? memberView(access, member).roles : [];
    return TE.right({ id, name, tokenId, roles, permissions: permissionsOf(access, id, 'tenant') });
  };
