import * as t from 'io-ts';
import { integer, listOf, matching, nullable, oneOf, struct } from '../../domain/codec.js';
import { DeploymentId, Name, Slug } from '../../domain/names.js';
import { Description } from './agent-routes.js';
import { AsOfQuery } from './as-of.js';
import { Instant, pageOf, revised, SearchQuery } from './common.js';
import type { Route } from './route.js';

const Kind = oneOf(['echo', 'openai', 'service', 'function']);

/** Which of the fields it needs depends on its kind. */
export const RuntimeInput = struct(
  { kind: Kind },
  {
    baseUrl: t.string,
    model: matching('1 to 256 characters without spaces', /^[!-~]{1,256}$/),
    apiKey: nullable(matching('1 to 8192 ASCII characters without spaces', /^[!-~]{1,8192}$/)),
    instructions: matching('text of up to 65536 characters', /^[^]{0,65536}$/),
    name: Slug,
  },
);

const editable = {
  description: Description,
  version: matching('1 to 64 letters, digits and the marks . + - _', /^[\w.+-]{1,64}$/),
  tools: listOf(Slug, 128),
  historyWindow: integer(0, 1000),
  maxToolCalls: integer(0, 100),
};

export const DeploymentChanges = struct({}, { name: Name, runtime: RuntimeInput, ...editable });

export const Deployment = struct(
  {
    id: DeploymentId,
    name: Name,
    ...editable,
    /** Beyond its kind, it is shown only with Deployments.Edit or Audit.View. */
    runtime: struct(
      { kind: Kind },
      { baseUrl: t.string, model: t.string, apiKey: nullable(t.string), instructions: t.string, name: t.string },
    ),
    a2aUrl: t.string,
    a2aCardUrl: t.string,
    warnings: listOf(t.string),
    ...revised,
  },
  { needsReentry: t.boolean },
);

const Consent = struct({
  /** Who sees what the tools return. */
  endpoint: t.string,
  allowedTools: listOf(Slug),
  otherTools: listOf(Slug),
  givenAt: nullable(Instant),
  /** The deployment's. */
  revision: t.number,
});

const MAY_READ = ['Deployments.View', 'Deployments.Edit', 'Audit.View'] as const;

export const deploymentRoutes = {
  listDeployments: {
    method: 'GET',
    path: '/folders/{folderKey}/deployments',
    summary: 'List deployed agents, or search their names and descriptions',
    needs: MAY_READ,
    query: SearchQuery,
    reply: pageOf(Deployment),
  },
  createDeployment: {
    method: 'POST',
    path: '/folders/{folderKey}/deployments',
    summary: 'Deploy a conversational agent, which gives it an A2A address',
    needs: ['Deployments.Create'],
    body: struct({ name: Name, runtime: RuntimeInput }, editable),
    creates: true,
    reply: Deployment,
  },
  getDeployment: {
    method: 'GET',
    path: '/folders/{folderKey}/deployments/{deploymentId}',
    summary: 'Show a deployed agent, as it is or as it was',
    needs: MAY_READ,
    query: AsOfQuery,
    reply: Deployment,
  },
  editDeployment: {
    method: 'PATCH',
    path: '/folders/{folderKey}/deployments/{deploymentId}',
    summary: 'Release a new version at the same URL; fields left out keep their values',
    needs: ['Deployments.Edit'],
    body: DeploymentChanges,
    conditional: true,
    reply: Deployment,
  },
  removeDeployment: {
    method: 'DELETE',
    path: '/folders/{folderKey}/deployments/{deploymentId}',
    summary: 'Remove a deployed agent, and erase its key and its conversations',
    needs: ['Deployments.Delete'],
    conditional: true,
  },

  getConsent: {
    method: 'GET',
    path: '/folders/{folderKey}/deployments/{deploymentId}/consent',
    summary: "Show which of a deployed agent's tools may use the caller's own connections",
    needs: [],
    reply: Consent,
  },
  giveConsent: {
    method: 'PUT',
    path: '/folders/{folderKey}/deployments/{deploymentId}/consent',
    summary: "Let the tools that a deployed agent has now use the caller's own connections",
    needs: [],
    conditional: true,
    reply: Consent,
  },
  withdrawConsent: {
    method: 'DELETE',
    path: '/folders/{folderKey}/deployments/{deploymentId}/consent',
    summary: 'Withdraw that',
    needs: [],
  },
} as const satisfies Record<string, Route>;
