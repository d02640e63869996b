import * as t from 'io-ts';
import { VERSIONS } from '../../domain/a2a/version.js';
import { integer, listOf, matching, nullable, oneOf, scalar, struct } from '../../domain/codec.js';
import { ConnectionId } from '../../domain/credentials/connection.js';
import { AgentId, Name, RelayId, Slug } from '../../domain/names.js';
import { Instant, pageOf, SearchQuery } from './common.js';
import { AsOfQuery } from './as-of.js';
import { Guardrails } from './guardrail-routes.js';
import type { Route } from './route.js';

export const MAX_DESCRIPTION_LENGTH = 4000;
export const Description = scalar(
  `text of up to ${MAX_DESCRIPTION_LENGTH} characters`,
  { type: 'string', maxLength: MAX_DESCRIPTION_LENGTH },
  (input) => (typeof input === 'string' && input.length <= MAX_DESCRIPTION_LENGTH ? input : undefined),
);

const Milliseconds = integer(1, 24 * 60 * 60 * 1000);
const Timeouts = struct({}, { connectMs: Milliseconds, firstByteMs: Milliseconds, idleMs: Milliseconds });
const RateLimit = struct(
  {},
  { requests: integer(1, 1e9), periodSeconds: integer(1, 24 * 60 * 60), openCalls: integer(1, 1e6) },
);
const RateLimits = struct({}, { perAgent: RateLimit, perCaller: RateLimit });
const Tasks = oneOf(['private', 'shared']);
const Version = oneOf(VERSIONS);
export const confirmOrigin = t.union([t.boolean, t.string], 'true, or the new origins with commas between them');

/** Where a card comes from, and how the agent is reached. */
const source = {
  agentCardUrl: t.string,
  agentCardJson: t.union([t.UnknownRecord, t.string], 'a card, as a JSON object or as its text'),
  endpointUrl: nullable(t.string),
  headers: listOf(struct({ name: t.string }, { value: t.string, needsReentry: t.boolean })),
  connectionId: nullable(ConnectionId),
  relayId: nullable(RelayId),
};
const editable = {
  name: Name,
  description: Description,
  ...source,
  isActive: t.boolean,
  tasks: Tasks,
  pushNotifications: t.boolean,
  extraMethods: listOf(matching('a method name of up to 256 ASCII characters without spaces', /^[!-~]{1,256}$/), 100),
  timeouts: Timeouts,
  guardrails: Guardrails,
  rateLimits: RateLimits,
  confirmOrigin,
};
export const AgentChanges = struct(
  {},
  { ...editable, approveSecrets: matching('the destinations to trust, with commas between them', /^.{0,4096}$/) },
);

const summary = {
  id: AgentId,
  slug: Slug,
  name: Name,
  description: t.string,
  revision: t.number,
  a2aUrl: t.string,
  a2aCardUrl: t.string,
  versions: listOf(Version),
  connectionType: oneOf(['standard', 'relay']),
  relayId: nullable(t.string),
  connectionId: nullable(t.string),
  isActive: t.boolean,
  tasks: Tasks,
  pushNotifications: t.boolean,
  extraMethods: listOf(t.string),
  timeouts: Timeouts,
  guardrails: Guardrails,
  rateLimits: RateLimits,
  createdAt: Instant,
  updatedAt: Instant,
};

/** Shown only with MCPServers.Edit or Audit.View. Header values and query values are masked even then. */
const upstream = {
  agentCardUrl: nullable(t.string),
  endpointUrl: nullable(t.string),
  endpoints: listOf(struct({ version: Version, url: t.string })),
  headers: listOf(struct({ name: t.string, value: t.string }, { needsReentry: t.boolean })),
  needsReentry: t.boolean,
};

export const AgentSummary = struct(summary, upstream);
export const Agent = struct(
  { ...summary, card: t.UnknownRecord, warnings: listOf(t.string) },
  { ...upstream, publishedCard: t.UnknownRecord },
);

export const MAY_READ_AGENTS = ['MCPServers.View', 'MCPServers.Edit', 'Audit.View'] as const;

export const agentRoutes = {
  listAgents: {
    method: 'GET',
    path: '/folders/{folderKey}/agents',
    summary: 'List remote agents, or search their slugs, names and descriptions',
    needs: MAY_READ_AGENTS,
    query: SearchQuery,
    reply: pageOf(AgentSummary),
  },
  registerAgent: {
    method: 'POST',
    path: '/folders/{folderKey}/agents',
    summary: 'Register a remote agent by the URL of its card, or by the card itself',
    needs: ['MCPServers.Create'],
    body: struct({ slug: Slug }, editable),
    creates: true,
    reply: Agent,
  },
  previewCard: {
    method: 'POST',
    path: '/folders/{folderKey}/card-preview',
    summary: 'Get a card as a registration would, and show it as it would be served, without registering anything',
    needs: ['MCPServers.Create'],
    body: struct({}, source),
    reply: struct({ name: Name, description: t.string, versions: listOf(Version), card: t.UnknownRecord }),
  },
  getAgent: {
    method: 'GET',
    path: '/folders/{folderKey}/agents/{slug}',
    summary: 'Show a remote agent, as it is or as it was',
    needs: MAY_READ_AGENTS,
    query: AsOfQuery,
    reply: Agent,
  },
  editAgent: {
    method: 'PATCH',
    path: '/folders/{folderKey}/agents/{slug}',
    summary: 'Change a remote agent; fields left out keep their values',
    needs: ['MCPServers.Edit'],
    body: AgentChanges,
    conditional: true,
    reply: Agent,
  },
  rollBackAgent: {
    method: 'POST',
    path: '/folders/{folderKey}/agents/{slug}/rollback',
    summary: 'Take a remote agent back to an earlier revision, as a new change that restores no old secret',
    needs: ['MCPServers.Edit'],
    body: struct({ revision: integer(1, 999_999_999) }, { confirmOrigin }),
    conditional: true,
    reply: Agent,
  },
  removeAgent: {
    method: 'DELETE',
    path: '/folders/{folderKey}/agents/{slug}',
    summary: 'Remove a remote agent, and erase its secrets',
    needs: ['MCPServers.Delete'],
    conditional: true,
  },
} as const satisfies Record<string, Route>;
