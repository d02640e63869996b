import { tenantAccess } from '../../../src/domain/access/access.js';
import { historyOf } from '../../support/given.js';

export const given = historyOf(tenantAccess);

// Each thing's id is its name, which keeps the histories readable.
export const user = (name) => ({ type: 'UserCreated', subject: name, name });
export const disabled = (name) => ({ type: 'UserDisabled', subject: name });
export const folder = (name) => ({ type: 'FolderCreated', subject: name, name });
export const role = (name, ...permissions) => ({ type: 'RoleCreated', subject: name, name, permissions });
export const assigned = (subject, scope, ...roleIds) => ({ type: 'RolesAssigned', subject, scope, roleIds });

/** Ada administers the tenant. Bob and Cy hold nothing yet. */
export const tenant = [
  folder('sales'),
  folder('legal'),
  user('ada'),
  user('bob'),
  user('cy'),
  assigned('ada', 'tenant', 'administrator'),
];

/** Bob may manage the tenant, and holds nothing else. */
export const bobManages = [role('manager', 'Tenant.Manage'), assigned('bob', 'tenant', 'manager')];

export const ISSUER = 'https://id.example';
export const application = (name) => ({ type: 'ApplicationCreated', subject: name, name });
export const inGroups = (subject, groups, asOf = 1000) => ({ type: 'GroupsChanged', subject, groups, asOf });
export const signedIn = (subject, ...groups) => [
  { type: 'IdentityFirstSeen', subject, kind: 'user', name: subject, issuer: ISSUER, issuerSubject: subject },
  inGroups(subject, groups),
];
export const mapped = (group, scope, ...roleIds) => ({
  type: 'GroupMapped',
  subject: group,
  scope,
  issuer: ISSUER,
  group,
  roleIds,
});
