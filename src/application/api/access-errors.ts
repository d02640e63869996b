import type { AccessFailure } from '../../domain/access/failures.js';
import type { ErrorTable } from './error-table.js';

export const ACCESS_ERRORS: ErrorTable<AccessFailure> = {
  TokenMissing: [401, 'Send a Gatehouse token in the header Authorization: Bearer.'],
  TokenInvalid: [401, 'The token is unknown or has been revoked. Ask for a new one.'],
  TokenExpired: [401, 'The token has expired. Ask for a new one.'],
  TokenForOtherTenant: [401, 'The token is for another organization or tenant than the one in the URL.'],
  IdentityDisabled: [401, "The token's user is disabled. An administrator can enable them."],

  NoFolderAccess: [403, 'The folder does not exist, or you have no access to it. Ask its administrator to add you.'],
  PermissionMissing: [
    403,
    (f) => `This needs the permission ${f.permission}. Ask an administrator for a role that has it.`,
  ],
  GrantExceedsOwn: [403, (f) => `This would grant ${f.what}, which you do not hold yourself. Ask someone who does.`],

  LastAdministrator: [409, 'This would leave the tenant without an enabled Administrator. Appoint another first.'],
  RoleIsBuiltIn: [409, 'Built-in roles cannot be changed or deleted. Create a custom role instead.'],
  RoleInUse: [409, 'Someone still holds the role. Take it from them first.'],
};
