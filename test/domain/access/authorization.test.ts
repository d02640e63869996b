import { describe, expect, test } from 'vitest';
import { authorize } from '../../../src/domain/access/authorization.js';
import { BUILT_IN_ROLES } from '../../../src/domain/access/roles.js';
import { assigned, given, role, tenant } from './history.js';

const bobAsks =
  (scope, ...anyOf) =>
  (access) =>
    authorize(access, 'bob', scope, anyOf);

describe('authorization', () => {
  test('a hidden folder, a deleted one and one that never existed get the same answer', () => {
    const history = given(tenant, assigned('bob', 'legal'), { type: 'FolderDeleted', subject: 'legal' });
    for (const folder of ['sales', 'legal', 'nowhere']) history.when(bobAsks(folder)).thenFails('NoFolderAccess');
  });

  test('a member with no role has access to the folder, and nothing more', () => {
    const history = given(tenant, assigned('bob', 'sales'));
    history.when(bobAsks('sales')).thenAllows();
    history.when(bobAsks('sales', 'MCPServers.View')).thenFails('PermissionMissing', { permission: 'MCPServers.View' });
  });

  test('a role in one folder counts neither in another nor for the tenant', () => {
    const history = given(tenant, assigned('bob', 'sales', 'folder-administrator'), assigned('bob', 'legal'));
    history.when(bobAsks('sales', 'Members.View')).thenAllows();
    history.when(bobAsks('legal', 'Members.View')).thenFails('PermissionMissing');
    history.when(bobAsks('tenant', 'Members.View')).thenFails('PermissionMissing');
  });

  test('a role for the tenant counts in each of its folders, and in no other', () => {
    const history = given(tenant, assigned('bob', 'tenant', 'auditor'));
    history.when(bobAsks('legal', 'Audit.View')).thenAllows();
    history.when(bobAsks('elsewhere', 'Audit.View')).thenFails('NoFolderAccess');
  });

  test('a tenant-wide permission that is added to a role held in a folder gives nothing', () => {
    const widened = { ...role('helper', 'Tenant.Manage'), type: 'RoleChanged' };
    given(tenant, role('helper'), assigned('bob', 'sales', 'helper'), widened)
      .when(bobAsks('sales', 'Tenant.Manage'))
      .thenFails('PermissionMissing');
  });
});

describe('built-in roles', () => {
  const holdersOf = (permission) =>
    BUILT_IN_ROLES.filter(({ permissions }) => permissions.has(permission)).map(({ name }) => name);
  const ADMINISTRATORS = ['Folder Administrator', 'Personal Workspace Administrator', 'Administrator'];

  test('users call agents, developers register them too, and only administrators move secrets', () => {
    expect(holdersOf('MCPServers.View')).toEqual(['Automation User', 'Automation Developer', ...ADMINISTRATORS]);
    expect(holdersOf('MCPServers.Create')).toEqual(['Automation Developer', ...ADMINISTRATORS]);
    expect(holdersOf('Secrets.Send')).toEqual(ADMINISTRATORS);
  });

  test.each(['Assets.View', 'Connections.Edit'])('whoever may call agents has %s', (permission) => {
    expect(holdersOf(permission)).toEqual(expect.arrayContaining(holdersOf('MCPServers.View')));
  });

  test('an auditor reads history and traces, and changes nothing', () => {
    const held = [...BUILT_IN_ROLES.find(({ name }) => name === 'Auditor').permissions];
    expect(held).toEqual(expect.arrayContaining(['Audit.View', 'Traces.View']));
    expect(held.filter((permission) => !permission.endsWith('.View'))).toEqual([]);
  });
});
