import type { ReplyOf } from '../../../application/api/routes.js';
import type { ItemOf } from '../api-client.js';
import type { Columns } from '../output.js';
import { toSeconds, type Cell } from '../text.js';
import { rateLimitsCell } from './rate-limit-flags.js';
import { REENTER, secretCell } from './secret-flags.js';

export const AGENT_COLUMNS: Columns<ItemOf<'listAgents'>> = {
  SLUG: ({ slug }) => slug,
  NAME: ({ name }) => name,
  ACTIVE: ({ isActive, needsReentry }) => (isActive && needsReentry ? `yes ${REENTER}` : isActive),
  A2A: ({ versions }) => versions,
  URL: ({ a2aUrl }) => a2aUrl,
};

export const agentFields = (agent: ReplyOf<'getAgent'>): Record<string, Cell> => ({
  Slug: agent.slug,
  Name: agent.name,
  Description: agent.description,
  URL: agent.a2aUrl,
  A2A: agent.versions,
  Active: agent.isActive,
  Tasks: agent.tasks,
  'Push notifications': agent.pushNotifications,
  'Extra methods': agent.extraMethods,
  Timeouts: Object.entries(agent.timeouts).map(([name, milliseconds]) => `${name} ${milliseconds}`),
  Guardrails: agent.guardrails.map(({ name, check, action }) => `${name} (${check}: ${action})`),
  'Rate limits': rateLimitsCell(agent.rateLimits),
  'Card source': agent.agentCardUrl === null ? 'pasted' : agent.agentCardUrl,
  Endpoints: agent.endpoints?.map(({ version, url }) => `${url} (${version})`),
  Relay: agent.relayId,
  Headers: agent.headers?.map(({ name, ...header }) => `${name}:${secretCell(header)}`),
  Connection: agent.connectionId,
  Revision: agent.revision,
  Updated: toSeconds(agent.updatedAt),
  Id: agent.id,
});
