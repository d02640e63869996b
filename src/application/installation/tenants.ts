import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import * as decide from '../../domain/installation/installation.js';
import { newToken } from '../access/authenticate.js';
import { newId } from '../effects.js';
import { THE_INSTALLATION } from '../history/journals.js';
import { listPage, type UseCase } from '../use-case.js';
import { provisionTenant } from './provision.js';

export const listOrganizations: UseCase<'listOrganizations', 'journals'> =
  ({ journals }) =>
  (_, { query }) =>
    listPage(journals.installation.state(THE_INSTALLATION).organizations, query, { view: (each) => each });

export const createOrganization: UseCase<'createOrganization', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name } }) => {
    const organization: decide.Organization = { id: newId(), name };
    return pipe(
      journals.installation.execute(THE_INSTALLATION, caller, decide.createOrganization(organization)),
      TE.as(organization),
    );
  };

export const listTenants: UseCase<'listTenants', 'journals'> =
  ({ journals }) =>
  (_, { query }) =>
    listPage(journals.installation.state(THE_INSTALLATION).tenants, query, { view: (each) => each });

export const createTenant: UseCase<'createTenant', 'journals'> =
  ({ journals }) =>
  (caller, { body: { name, organization = caller.tenant.organization } }) => {
    const token = newToken();
    return pipe(
      provisionTenant(journals, caller, { organization, name }, token),
      TE.map(({ tenant, adminId }) => ({ ...tenant, adminId, adminToken: token.reveal() })),
    );
  };
