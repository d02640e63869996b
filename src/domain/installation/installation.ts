import { left, right } from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import type { OrganizationId, Slug, TenantId } from '../names.js';

export interface Organization {
  readonly id: OrganizationId;
  readonly name: Slug;
}

export interface Tenant {
  readonly id: TenantId;
  readonly organization: Slug;
  readonly name: Slug;
}

/** The root of everything: each other stream is found by walking down from here. */
export interface Installation {
  readonly organizations: Catalog<OrganizationId, Organization>;
  readonly tenants: Catalog<TenantId, Tenant>;
}

/** What an operator did to the store itself. Its subject is the installation's id. */
export type Maintenance =
  | { readonly type: 'MasterKeyRotated' | 'KeysReplaced'; readonly macKeyId: string }
  | { readonly type: 'LossAccepted'; readonly problem: string; readonly missingCards: number };

export type InstallationEvent =
  | (Maintenance & { readonly subject: string })
  | { readonly type: 'OrganizationCreated'; readonly subject: OrganizationId; readonly name: Slug }
  | {
      readonly type: 'TenantCreated';
      readonly subject: TenantId;
      readonly organizationId: OrganizationId;
      readonly name: Slug;
    };

export const installation: Aggregate<Installation, InstallationEvent> = {
  kind: 'installation',
  schemaVersions: { OrganizationCreated: 1, TenantCreated: 1, MasterKeyRotated: 1, KeysReplaced: 1, LossAccepted: 1 },
  initial: () => ({
    organizations: new Catalog(({ name }) => name),
    tenants: new Catalog(({ organization, name }) => `${organization}/${name}`),
  }),
  evolve({ organizations, tenants }, event) {
    if (event.type === 'OrganizationCreated') {
      organizations.set(event.subject, { id: event.subject, name: event.name });
    }
    if (event.type !== 'TenantCreated') return;
    const organization = organizations.get(event.organizationId);
    if (organization)
      tenants.set(event.subject, { id: event.subject, organization: organization.name, name: event.name });
  },
};

export const organizationNamed = (state: Installation, name: string): Organization | undefined =>
  state.organizations.byKey(name);

export const tenantNamed = (state: Installation, organization: string, name: string): Tenant | undefined =>
  state.tenants.byKey(`${organization}/${name}`);

export const createOrganization =
  ({ id, name }: Organization): Decision<Installation, InstallationEvent> =>
  (state) =>
    organizationNamed(state, name)
      ? left({ type: 'NameTaken', what: 'organization' })
      : right([{ type: 'OrganizationCreated', subject: id, name }]);

export const createTenant =
  ({ id, organization, name }: Tenant): Decision<Installation, InstallationEvent> =>
  (state) => {
    const organizationId = organizationNamed(state, organization)?.id;
    if (organizationId === undefined) return left({ type: 'NotFound', what: 'organization' });
    if (tenantNamed(state, organization, name)) return left({ type: 'NameTaken', what: 'tenant' });
    return right([{ type: 'TenantCreated', subject: id, organizationId, name }]);
  };
