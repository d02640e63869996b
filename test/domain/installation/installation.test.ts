import { test } from 'vitest';
import { createOrganization, createTenant, installation } from '../../../src/domain/installation/installation.js';
import { historyOf } from '../../support/given.js';

const given = historyOf(installation);
const organization = (name) => ({ type: 'OrganizationCreated', subject: name, name });
const acmeProd = { type: 'TenantCreated', subject: 'first', organizationId: 'acme', name: 'prod' };
const prodIn = (name) => createTenant({ id: 'second', organization: name, name: 'prod' });

test('no two organizations have one name', () => {
  const create = createOrganization({ id: 'acme', name: 'acme' });
  given().when(create).thenRecords(organization('acme'));
  given(organization('acme')).when(create).thenFails('NameTaken', { what: 'organization' });
});

test('a tenant belongs to an organization that exists', () => {
  given().when(prodIn('acme')).thenFails('NotFound', { what: 'organization' });
});

test("a tenant's name is unique only within its organization", () => {
  const history = given(organization('acme'), organization('globex'), acmeProd);
  history.when(prodIn('acme')).thenFails('NameTaken', { what: 'tenant' });
  history.when(prodIn('globex')).thenRecords({ type: 'TenantCreated', organizationId: 'globex', name: 'prod' });
});
