import { describe, test } from 'vitest';
import { changeRole, createRole, deleteRole } from '../../../src/domain/access/role-decisions.js';
import { assigned, bobManages, given, role, tenant } from './history.js';

const reader = role('reader', 'Audit.View', 'Traces.View');

describe('a custom role', () => {
  test('is created with each permission once', () => {
    given(tenant)
      .when(createRole('ada', 'reader', 'reader', ['Traces.View', 'Audit.View', 'Traces.View']))
      .thenRecords(reader);
  });

  test('cannot take the name of another', () => {
    given(tenant)
      .when(createRole('ada', 'id', 'AUDITOR', []))
      .thenFails('NameTaken', { what: 'role' });
  });

  test('cannot be given a permission that its editor lacks', () => {
    const history = given(tenant, bobManages, assigned('bob', 'sales', 'folder-administrator'));
    history.when(createRole('bob', 'id', 'sender', ['Secrets.Send'])).thenFails('GrantExceedsOwn');
    history.when(changeRole('bob', 'manager', ['Tenant.Manage', 'Secrets.Send'])).thenFails('GrantExceedsOwn');
  });

  test('can be narrowed by someone who lacks what remains', () => {
    given(tenant, bobManages, reader)
      .when(changeRole('bob', 'reader', ['Audit.View']))
      .thenRecords({ type: 'RoleChanged', subject: 'reader', permissions: ['Audit.View'] });
  });

  test('records nothing when given the permissions it has', () => {
    given(tenant, reader)
      .when(changeRole('ada', 'reader', ['Traces.View', 'Audit.View']))
      .thenRecordsNothing();
  });

  test('is deleted only once nobody holds it', () => {
    const held = [...tenant, reader, assigned('bob', 'legal', 'reader')];
    given(held).when(deleteRole('reader')).thenFails('RoleInUse');
    given(held, assigned('bob', 'legal')).when(deleteRole('reader')).thenRecords({ type: 'RoleDeleted' });
  });
});

test('a built-in role can be neither changed nor deleted', () => {
  given(tenant)
    .when(changeRole('ada', 'Administrator', []))
    .thenFails('RoleIsBuiltIn');
  given(tenant).when(deleteRole('Auditor')).thenFails('RoleIsBuiltIn');
});
