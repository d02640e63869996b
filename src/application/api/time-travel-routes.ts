import * as t from 'io-ts';
import { listOf, nullable, oneOf, struct } from '../../domain/codec.js';
import { IdentityId } from '../../domain/names.js';
import { Moment, PageAsOf } from './as-of.js';
import { Instant, pageOf } from './common.js';
import { Difference } from './history-shapes.js';
import type { Route } from './route.js';

const comparing = {
  method: 'GET',
  looksBack: true,
  /** Without `from` it is before anything happened, and without `to` it is now. */
  query: struct({}, { from: Moment, to: Moment }),
  reply: struct({
    /** Null where the thing did not exist. */
    fromRevision: nullable(t.number),
    toRevision: nullable(t.number),
    diff: listOf(Difference),
    omitted: t.number,
  }),
} as const;

const grant = {
  /** Null for a member who holds none. */
  role: nullable(t.string),
  scope: oneOf(['folder', 'tenant']),
};
const group = { issuer: t.string, group: t.string };

const Caller = struct({
  identityId: IdentityId,
  kind: oneOf(['user', 'application']),
  name: t.string,
  through: listOf(struct(grant, group)),
});

const listingCallers = {
  method: 'GET',
  looksBack: true,
  needs: ['Audit.View'],
  query: PageAsOf,
  reply: struct({
    at: Instant,
    revision: t.number,
    /** Nobody could call an agent that was switched off. */
    isActive: t.boolean,
    /** Anyone in these could have called, also someone whom the gateway had never seen. */
    groups: listOf(struct({ ...grant, ...group })),
    ...pageOf(Caller).required,
  }),
} as const;

export const timeTravelRoutes = {
  compareAgent: {
    ...comparing,
    path: '/folders/{folderKey}/agents/{slug}/diff',
    summary: 'Show how a remote agent differs between two revisions or times',
    needs: ['Audit.View', 'MCPServers.Edit'],
  },
  compareDeployment: {
    ...comparing,
    path: '/folders/{folderKey}/deployments/{deploymentId}/diff',
    summary: 'Show how a deployed agent differs between two revisions or times',
    needs: ['Audit.View', 'Deployments.Edit'],
  },
  compareFolderMembers: {
    ...comparing,
    path: '/folders/{folderKey}/members/diff',
    summary: "Show how a folder's members and groups differ between two revisions or times",
    needs: ['Audit.View'],
  },
  compareTenantMembers: {
    ...comparing,
    path: '/members/diff',
    summary: "Show how the tenant's members and groups differ between two revisions or times",
    needs: ['Audit.View'],
  },
  listAgentCallers: {
    ...listingCallers,
    path: '/folders/{folderKey}/agents/{slug}/callers',
    summary: 'List who may call a remote agent, or who could at some time, and through which roles',
  },
  listDeploymentCallers: {
    ...listingCallers,
    path: '/folders/{folderKey}/deployments/{deploymentId}/callers',
    summary: 'List who may talk to a deployed agent, or who could at some time, and through which roles',
  },
} as const satisfies Record<string, Route>;
