import { describe, test } from 'vitest';
import { appointAdministrator } from '../../../src/domain/access/administrators.js';
import { ADMINISTRATOR } from '../../../src/domain/access/roles.js';
import { createIdentity, switchIdentity } from '../../../src/domain/access/identity-decisions.js';
import { assigned, bobManages, disabled, given, tenant, user } from './history.js';

const createUser = (id, name) => createIdentity('user', id, name);
const switchUser = (by, id, isActive) => switchIdentity(by, 'user', id, isActive);

describe('a user', () => {
  test('is created under a free name', () => {
    given(tenant).when(createUser('dee', 'dee')).thenRecords(user('dee'));
  });

  test.each([
    ['in capitals', 'ADA'],
    ['in full-width letters', '\uff41da'],
    ['with an invisible character', 'a\u200bda'],
  ])("cannot take another's name %s", (_, name) => {
    given(tenant).when(createUser('id', name)).thenFails('NameTaken', { what: 'user' });
  });

  test('is disabled once', () => {
    const disable = switchUser('ada', 'bob', false);
    given(tenant).when(disable).thenRecords(disabled('bob'));
    given(tenant, disabled('bob')).when(disable).thenRecordsNothing();
  });

  test('cannot be disabled while they are the last administrator', () => {
    given(tenant)
      .when(switchUser('ada', 'ada', false))
      .thenFails('LastAdministrator');
  });

  test('is enabled only by someone who holds all that they do', () => {
    const history = given(tenant, bobManages, assigned('cy', 'legal', 'auditor'), disabled('cy'));
    history.when(switchUser('bob', 'cy', true)).thenFails('GrantExceedsOwn');
    history.when(switchUser('ada', 'cy', true)).thenRecords({ type: 'UserEnabled', subject: 'cy' });
  });
});

describe('appointing an administrator', () => {
  const appoint = (name) => appointAdministrator(name, name, [ADMINISTRATOR]);

  test('creates a user who is missing', () => {
    given()
      .when(appoint('ada'))
      .thenRecords(user('ada'), assigned('ada', 'tenant', 'administrator'));
  });

  test('enables one who is disabled, and keeps their roles', () => {
    given(tenant, assigned('bob', 'tenant', 'auditor'), disabled('bob'))
      .when(appoint('bob'))
      .thenRecords({ type: 'UserEnabled' }, assigned('bob', 'tenant', 'auditor', 'administrator'));
  });

  test('is safe to repeat', () => {
    given(tenant).when(appoint('ada')).thenRecordsNothing();
  });
});
