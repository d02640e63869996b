import { describe, expect, test } from 'vitest';
import { appointAdministrator } from '../../../src/domain/access/administrators.js';
import { canEnter, holds } from '../../../src/domain/access/authorization.js';
import { renameFolder } from '../../../src/domain/access/folder-decisions.js';
import { switchIdentity } from '../../../src/domain/access/identity-decisions.js';
import { assignRoles, mapGroup, removeMember } from '../../../src/domain/access/member-decisions.js';
import { deleteRole } from '../../../src/domain/access/role-decisions.js';
import { recordSignIn } from '../../../src/domain/access/sign-in.js';
import { application, assigned, bobManages, disabled, given, inGroups, ISSUER } from './history.js';
import { mapped, role, signedIn, tenant } from './history.js';

const dee = signedIn('dee', 'staff');

describe('a sign-in', () => {
  const signIn = (issuedAt, groups, newestSeen = 0) =>
    recordSignIn('dee', { kind: 'user', issuer: ISSUER, subject: 'dee', name: 'dee', groups, issuedAt }, newestSeen);

  test('creates the identity, with its groups', () => {
    given(tenant)
      .when(signIn(1000, ['staff']))
      .thenRecords(...dee);
  });

  test('records a change of groups, and nothing otherwise', () => {
    given(dee)
      .when(signIn(2000, ['staff', 'ops']))
      .thenRecords(inGroups('dee', ['ops', 'staff'], 2000));
    given(dee)
      .when(signIn(2000, []))
      .thenRecords(inGroups('dee', [], 2000));
    given(dee)
      .when(signIn(2000, ['staff']))
      .thenRecordsNothing();
  });

  test('changes nothing if a newer token has been seen', () => {
    given(dee)
      .when(signIn(0, ['ops']))
      .thenRecordsNothing();
    given(dee)
      .when(signIn(2000, ['ops'], 3000))
      .thenRecordsNothing();
  });

  test('from the second of the last change can take groups away, and add none', () => {
    given(dee)
      .when(signIn(1000, ['ops']))
      .thenRecords(inGroups('dee', []));
  });
});

describe("a group's roles", () => {
  const staff = { id: 'staff', issuer: ISSUER, group: 'staff' };

  test("add to its members' own, where it is mapped", () => {
    const { state } = given(
      tenant,
      dee,
      mapped('staff', 'sales', 'auditor'),
      assigned('dee', 'sales', 'automation-user'),
    );
    expect(['Audit.View', 'MCPServers.View', 'Secrets.Send'].map((each) => holds(state, 'dee', 'sales', each))).toEqual(
      [true, true, false],
    );
    expect([canEnter(state, 'dee', 'legal'), canEnter(state, 'bob', 'sales')]).toEqual([false, false]);
  });

  test('go to no group of another issuer, or of another spelling', () => {
    const elsewhere = { ...mapped('staff', 'sales'), issuer: 'https://other.example' };
    expect(canEnter(given(tenant, dee, elsewhere, mapped('Staff', 'sales')).state, 'dee', 'sales')).toBe(false);
  });

  test('outlast the renaming of their folder', () => {
    const history = [...tenant, ...dee, mapped('staff', 'sales')];
    const renamed = renameFolder('sales', 'revenue')(given(history).state).right;
    expect(canEnter(given(history, renamed).state, 'dee', 'sales')).toBe(true);
  });

  test('are recorded once', () => {
    const map = mapGroup('ada', 'sales', staff, ['Auditor']);
    given(tenant)
      .when(map)
      .thenRecords(mapped('staff', 'sales', 'auditor'));
    given(tenant, mapped('staff', 'sales', 'auditor'))
      .when(map)
      .thenRecordsNothing();
  });

  test('are granted only by one who holds them', () => {
    given(tenant, bobManages)
      .when(mapGroup('bob', 'tenant', staff, ['Auditor']))
      .thenFails('GrantExceedsOwn');
  });

  test('count as held, by one who grants and by one who is enabled', () => {
    given(tenant, dee, mapped('staff', 'sales', 'folder-administrator'))
      .when(assignRoles('dee', 'sales', 'bob', ['Auditor']))
      .thenRecords(assigned('bob', 'sales', 'auditor'));
    given(tenant, bobManages, dee, mapped('staff', 'sales', 'auditor'), disabled('dee'))
      .when(switchIdentity('bob', 'user', 'dee', true))
      .thenFails('GrantExceedsOwn');
  });

  test('cannot be deleted', () => {
    given(tenant, role('custom'), mapped('staff', 'legal', 'custom'))
      .when(deleteRole('custom'))
      .thenFails('RoleInUse');
  });
});

test('neither a group nor an application stands in for the last administrator', () => {
  const others = [
    ...dee,
    mapped('staff', 'tenant', 'administrator'),
    application('bot'),
    assigned('bot', 'tenant', 'administrator'),
  ];
  given(tenant, others).when(removeMember('tenant', 'ada')).thenFails('LastAdministrator');
});

test.each(['dee', 'bot'])('appointing %s by name makes a new user, since only our own users go by name', (name) => {
  given(tenant, dee, application('bot'))
    .when(appointAdministrator(name, 'new', []))
    .thenRecords({ type: 'UserCreated', subject: 'new', name });
});
