import * as t from 'io-ts';
import { nullable, struct } from '../../domain/codec.js';
import { IdentityId, Slug } from '../../domain/names.js';
import { pageOf, PageQuery } from './common.js';
import type { Route } from './route.js';

const Organization = struct({ id: t.string, name: Slug });
const Tenant = struct({ id: t.string, organization: Slug, name: Slug });
const needs = ['Installation.Manage'] as const;

export const installationRoutes = {
  listOrganizations: {
    method: 'GET',
    path: '/organizations',
    summary: 'List organizations',
    needs,
    query: PageQuery,
    reply: pageOf(Organization),
  },
  createOrganization: {
    method: 'POST',
    path: '/organizations',
    summary: 'Create an organization',
    needs,
    body: struct({ name: Slug }),
    creates: true,
    reply: Organization,
  },
  listTenants: {
    method: 'GET',
    path: '/tenants',
    summary: 'List the tenants of all organizations',
    needs,
    query: PageQuery,
    reply: pageOf(Tenant),
  },
  createTenant: {
    method: 'POST',
    path: '/tenants',
    summary: 'Create a tenant with a Shared folder and an admin user, whose token is shown only in this reply',
    needs,
    body: struct({ name: Slug }, { organization: Slug }),
    creates: true,
    reply: struct({ ...Tenant.required, adminId: IdentityId, adminToken: t.string }),
  },
  getStatus: {
    method: 'GET',
    path: '/status',
    summary: "Show this node's counters since it started, the other live nodes, and the newest checkpoint",
    needs,
    reply: struct({
      installationId: t.string,
      nodeId: nullable(t.string),
      otherNodes: t.array(t.string),
      openCalls: t.number,
      unauthenticatedRequests: t.number,
      tracesDropped: t.number,
      checkpoint: nullable(t.string),
      historyProblem: nullable(t.string),
    }),
  },
} as const satisfies Record<string, Route>;
