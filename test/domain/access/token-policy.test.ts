import { describe, test } from 'vitest';
import { mayManageTokensOf, permitToken } from '../../../src/domain/access/token-policy.js';
import { AT } from '../../support/given.js';
import { assigned, bobManages, given, role, tenant } from './history.js';

const [JUNE, JULY] = ['2030-06-01T00:00:00.000Z', '2030-07-01T00:00:00.000Z'];

const issues =
  (identityId, holder, { expiresAt, ownExpiry = null } = {}) =>
  (access) =>
    permitToken(access, { using: { identityId, expiresAt: ownExpiry }, holder, expiresAt, now: AT });

test("people manage their own tokens, and anyone else's take Tenant.Manage", () => {
  const history = given(tenant);
  history.when((access) => mayManageTokensOf(access, 'bob', 'bob')).thenAllows();
  history.when((access) => mayManageTokensOf(access, 'ada', 'bob')).thenAllows();
  history.when((access) => mayManageTokensOf(access, 'cy', 'bob')).thenFails('PermissionMissing');
});

describe('a token for someone else', () => {
  test('is issued by one who holds all that they do', () => {
    given(tenant, assigned('bob', 'sales', 'folder-administrator'))
      .when(issues('ada', 'bob', { expiresAt: JUNE }))
      .thenAllows(JUNE);
  });

  test('is refused if they hold more in any one folder', () => {
    const bobSends = [role('sender', 'Tenant.Manage', 'Secrets.Send'), assigned('bob', 'tenant', 'sender')];
    given(tenant, bobSends, assigned('cy', 'legal', 'auditor'))
      .when(issues('bob', 'cy'))
      .thenFails('GrantExceedsOwn', { what: 'Members.View' });
  });

  test('takes Secrets.Send, since with it one can move the secrets that they set', () => {
    given(tenant, bobManages).when(issues('bob', 'cy')).thenFails('GrantExceedsOwn', { what: 'Secrets.Send' });
  });
});

describe("a token of one's own", () => {
  test('cannot have expired already', () => {
    given(tenant)
      .when(issues('bob', 'bob', { expiresAt: AT }))
      .thenFails('InvalidInput');
  });

  test('does not outlast the token that asked for it', () => {
    const history = given(tenant);
    history.when(issues('bob', 'bob', { ownExpiry: JUNE })).thenAllows(JUNE);
    history.when(issues('bob', 'bob', { ownExpiry: JUNE, expiresAt: JULY })).thenFails('GrantExceedsOwn');
  });

  test('may last for good if one manages the tenant', () => {
    given(tenant)
      .when(issues('ada', 'ada', { ownExpiry: JUNE }))
      .thenAllows(null);
  });
});
