import { describe, test } from 'vitest';
import { assignRoles, removeMember } from '../../../src/domain/access/member-decisions.js';
import { assigned, bobManages, disabled, given, role, tenant } from './history.js';

const bobRecruits = [role('recruiter', 'Members.Create', 'Members.Edit'), assigned('bob', 'sales', 'recruiter')];

describe('assigning roles', () => {
  test('records each role once, however its name is cased', () => {
    given(tenant)
      .when(assignRoles('ada', 'sales', 'bob', ['Automation User', 'automation user']))
      .thenRecords(assigned('bob', 'sales', 'automation-user'));
  });

  test('makes a member of someone who is given no role', () => {
    given(tenant)
      .when(assignRoles('ada', 'sales', 'bob', []))
      .thenRecords(assigned('bob', 'sales'));
  });

  test('records nothing if the roles are those already held, in any order', () => {
    given(tenant, assigned('bob', 'sales', 'auditor', 'automation-user'))
      .when(assignRoles('ada', 'sales', 'bob', ['Automation User', 'Auditor']))
      .thenRecordsNothing();
  });

  test('needs a user and roles that exist', () => {
    given(tenant)
      .when(assignRoles('ada', 'sales', 'nobody', []))
      .thenFails('NotFound', { what: 'user or application' });
    given(tenant)
      .when(assignRoles('ada', 'sales', 'bob', ['Wizard']))
      .thenFails('InvalidInput');
  });

  test('cannot make an Administrator of one folder', () => {
    given(tenant)
      .when(assignRoles('ada', 'sales', 'bob', ['Administrator']))
      .thenFails('InvalidInput');
  });

  test('takes Members.Edit for someone who is a member already', () => {
    given(tenant, role('greeter', 'Members.Create'), assigned('bob', 'sales', 'greeter'), assigned('cy', 'sales'))
      .when(assignRoles('bob', 'sales', 'cy', ['greeter']))
      .thenFails('PermissionMissing', { permission: 'Members.Edit' });
  });
});

describe('nobody grants what they do not hold', () => {
  test.each(['cy', 'bob'])('in a folder, to %s', (subject) => {
    given(tenant, bobRecruits)
      .when(assignRoles('bob', 'sales', subject, ['Automation User']))
      .thenFails('GrantExceedsOwn', { what: 'MCPServers.View' });
  });

  test('for the tenant, though they hold it in a folder', () => {
    given(tenant, bobManages, assigned('bob', 'sales', 'auditor'))
      .when(assignRoles('bob', 'tenant', 'cy', ['Auditor']))
      .thenFails('GrantExceedsOwn');
  });

  test('though they administer the tenant', () => {
    given(tenant)
      .when(assignRoles('ada', 'tenant', 'bob', ['Installation Administrator']))
      .thenFails('GrantExceedsOwn', { what: 'Installation.Manage' });
  });

  test('but leaving someone a role that they have is no grant', () => {
    given(tenant, bobRecruits, assigned('cy', 'sales', 'auditor'))
      .when(assignRoles('bob', 'sales', 'cy', ['Auditor', 'recruiter']))
      .thenRecords(assigned('cy', 'sales', 'auditor', 'recruiter'));
  });
});

describe.each([
  ['removed', removeMember('tenant', 'ada')],
  ['given another role instead', assignRoles('ada', 'tenant', 'ada', ['Auditor'])],
])('an administrator cannot be %s', (_, demotion) => {
  test('if they are the only one', () => {
    given(tenant, bobManages).when(demotion).thenFails('LastAdministrator');
  });

  test('if the other one is disabled', () => {
    given(tenant, assigned('bob', 'tenant', 'administrator'), disabled('bob'))
      .when(demotion)
      .thenFails('LastAdministrator');
  });

  test('until there is another', () => {
    given(tenant, assigned('bob', 'tenant', 'administrator'))
      .when(demotion)
      .thenRecords({ subject: 'ada' });
  });
});
