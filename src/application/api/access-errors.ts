import type { AccessFailure } from '../../domain/access/failures.js';
import type { ErrorTable } from './error-table.js';

export const ACCESS_ERRORS: ErrorTable<AccessFailure> = {
  TokenMissing: [401, 'Send a Gatehouse token in the header Authorization: Bearer.'],
  TokenInvalid: [401, 'The token is unknown or has been revoked. Ask for a new one.'],
  TokenExpired: [401, 'The token has expired. Ask for a new one.'],
  TokenForOtherTenant: [401, 'The token is for another organization or tenant than the one in the URL.'],
  IdentityDisabled: [401, "The token's user or application is disabled. An administrator can enable it."],

  TokenUnsigned: [401, 'The token is not signed. Send one as its issuer signed it.'],
  TokenFromUnknownIssuer: [
    401,
    'The token is from an issuer that this gateway does not trust. Its iss claim must equal --oidc-issuer exactly.',
  ],
  TokenAlgorithmRefused: [401, (f) => `The token's algorithm is not accepted. It must be signed with ${f.allowed}.`],
  TokenSignatureInvalid: [401, "The token's signature fits none of its issuer's current keys. Ask for a new one."],
  TokenForOtherAudience: [401, (f) => `The token is for another audience. Ask for one for the audience ${f.audience}.`],
  TokenNotYetValid: [401, 'The token is not valid yet. Check the clocks of its issuer and of the gateway.'],
  TokenIsNoAccessToken: [401, 'This is an ID token, or another kind that gives no access. Send the access token.'],
  TokenClaimUnusable: [401, (f) => `The token's claim ${f.claim} must be ${f.expected}. Check the issuer's set-up.`],
  TokenOmitsGroups: [
    401,
    'The token omits its groups for being too many (group overage). ' +
      'Have the issuer send only the groups that are assigned to this application.',
  ],
  IssuerUnavailable: [
    503,
    "The token could not be checked with its issuer. Try again shortly; the server's log has the cause.",
  ],

  NoFolderAccess: [403, 'The folder does not exist, or you have no access to it. Ask its administrator to add you.'],
  PermissionMissing: [
    403,
    (f) => `This needs the permission ${f.permission}. Ask an administrator for a role that has it.`,
  ],
  GrantExceedsOwn: [403, (f) => `This would grant ${f.what}, which you do not hold yourself. Ask someone who does.`],
  TokenNotIssuable: [403, (f) => `This cannot be issued: ${f.reason}.`],

  LastAdministrator: [409, 'This would leave the tenant without an enabled Administrator. Appoint another first.'],
  RoleIsBuiltIn: [409, 'Built-in roles cannot be changed or deleted. Create a custom role instead.'],
  RoleInUse: [409, 'A member or a group still holds the role. Take it from them first.'],
};
