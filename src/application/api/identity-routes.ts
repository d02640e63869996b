import * as t from 'io-ts';
import { listOf, nullable, struct } from '../../domain/codec.js';
import { IdentityId, Name, TokenId } from '../../domain/names.js';
import { Instant, pageOf, PageQuery, SearchQuery } from './common.js';
import type { Route } from './route.js';

/** Only an issuer's identities have these. */
export const Origin = { issuer: t.string, subject: t.string, groups: listOf(t.string) };

const identityFields = { id: IdentityId, name: Name, isActive: t.boolean };
export const User = struct(identityFields, Origin);
export const Application = struct(identityFields, { ...Origin, clientId: t.string });
const Expiring = struct({ name: Name }, { expiresAt: nullable(Instant) });
const Switch = struct({ isActive: t.boolean });

const tokenFields = {
  id: TokenId,
  name: Name,
  createdAt: Instant,
  expiresAt: nullable(Instant),
  issuedBy: nullable(IdentityId),
};
export const Token = struct(tokenFields);

export const identityRoutes = {
  listUsers: {
    method: 'GET',
    path: '/users',
    summary: 'List users; needs Members.View in any one folder',
    needs: [],
    query: SearchQuery,
    reply: pageOf(User),
  },
  createUser: {
    method: 'POST',
    path: '/users',
    summary: 'Create a user',
    needs: ['Tenant.Manage'],
    body: struct({ name: Name }),
    creates: true,
    reply: User,
  },
  switchUser: {
    method: 'PATCH',
    path: '/users/{identityId}',
    summary: 'Disable or enable a user',
    needs: ['Tenant.Manage'],
    body: Switch,
    reply: User,
  },

  listTokens: {
    method: 'GET',
    path: '/users/{identityId}/tokens',
    summary: "List a user's tokens; another's need Tenant.Manage",
    needs: [],
    query: PageQuery,
    reply: pageOf(Token),
  },
  issueToken: {
    method: 'POST',
    path: '/users/{identityId}/tokens',
    summary: 'Issue a personal access token, shown only in this reply; one for another user needs Tenant.Manage',
    needs: [],
    body: Expiring,
    creates: true,
    reply: struct({ ...tokenFields, token: t.string }),
  },
  revokeToken: {
    method: 'DELETE',
    path: '/users/{identityId}/tokens/{tokenId}',
    summary: "Revoke a token and end its open calls; another's needs Tenant.Manage",
    needs: [],
  },

  listApplications: {
    method: 'GET',
    path: '/applications',
    summary: 'List external applications; needs Members.View in any one folder',
    needs: [],
    query: SearchQuery,
    reply: pageOf(Application),
  },
  createApplication: {
    method: 'POST',
    path: '/applications',
    summary: 'Create an external application, with a first client secret that is shown only in this reply',
    needs: ['Tenant.Manage'],
    body: Expiring,
    creates: true,
    reply: struct({ ...identityFields, clientId: t.string, clientSecret: t.string, secretId: TokenId }),
  },
  switchApplication: {
    method: 'PATCH',
    path: '/applications/{identityId}',
    summary: 'Disable or enable an application',
    needs: ['Tenant.Manage'],
    body: Switch,
    reply: Application,
  },

  listClientSecrets: {
    method: 'GET',
    path: '/applications/{identityId}/secrets',
    summary: "List an application's client secrets",
    needs: ['Tenant.Manage'],
    query: PageQuery,
    reply: pageOf(Token),
  },
  issueClientSecret: {
    method: 'POST',
    path: '/applications/{identityId}/secrets',
    summary: 'Add a client secret, shown only in this reply; the others go on working',
    needs: ['Tenant.Manage'],
    body: Expiring,
    creates: true,
    reply: struct({ ...tokenFields, clientId: t.string, clientSecret: t.string }),
  },
  revokeClientSecret: {
    method: 'DELETE',
    path: '/applications/{identityId}/secrets/{tokenId}',
    summary: 'Revoke a client secret and the tokens that it got, and end their open calls',
    needs: ['Tenant.Manage'],
  },
} as const satisfies Record<string, Route>;
