import { isDeepStrictEqual } from 'node:util';
import { RELEASE_DEFAULTS } from '../../../domain/deployment/deployment.js';
import { AGENT_DEFAULTS } from '../../../domain/remote-agent/decisions.js';
import { MASK } from '../../../domain/secret.js';
import type { ApiClient, Unchecked } from '../api-client.js';
import { exportedUrl, referenceTo } from './export-secrets.js';
import type { AgentEntry, AssetEntry, ConnectionEntry, DeploymentEntry } from './format.js';
import { storedCard, type AgentState, type ConnectionState, type FolderState } from './snapshot.js';

export interface Exporting {
  readonly api: ApiClient;
  readonly folder: FolderState;
  readonly relays: ReadonlyMap<string, string>;
  readonly connections: ReadonlyMap<string, { readonly folder: string; readonly name: string }>;
  readonly remark: (text: string) => void;
}

/** Without the fields that say what leaving them out says. */
const unlessDefault = <Fields extends object>(fields: Fields, defaults: object): Partial<Fields> =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => value !== null && !isDeepStrictEqual(value, (defaults as Record<string, unknown>)[name]),
    ),
  ) as Partial<Fields>;

export const exportAsset = (
  { folder }: Exporting,
  { name, type, description }: FolderState['assets'][number],
): Unchecked<AssetEntry> => ({
  name,
  type,
  ...(description && { description }),
  value: referenceTo('asset', folder.name, name),
});

export function exportConnection({ folder }: Exporting, connection: ConnectionState): Unchecked<ConnectionEntry> {
  const { name, kind, isEnabled, authorizationUrl, clientId, clientAuthentication, scope, audience } = connection;
  const names = ['connection', folder.name, name];
  const fields = {
    tokenUrl: connection.tokenUrl && exportedUrl(connection.tokenUrl, ...names),
    clientSecret: connection.clientSecret ? referenceTo(...names, 'client-secret') : undefined,
    authorizationUrl,
    clientId,
    clientAuthentication,
    scope,
    audience,
    isEnabled,
    externalId: connection.externalId,
  };
  return { name, kind, ...unlessDefault(fields, { isEnabled: true, clientAuthentication: 'basic' }) };
}

export async function exportAgent(exporting: Exporting, agent: AgentState): Promise<Unchecked<AgentEntry>> {
  const { api, folder, relays, connections, remark } = exporting;
  const { slug, name, description, agentCardUrl, endpointUrl, connectionId, relayId, headers = [] } = agent;
  const { isActive, tasks, pushNotifications, extraMethods, timeouts, rateLimits } = agent;
  const names = ['agent', folder.name, slug];
  // Leaving it out would have the next apply dial the agent directly, or send it other credentials.
  const gone = (what: string, id: string) => {
    remark(`The ${what} of the agent ${folder.name}/${slug} is gone, or hidden from you, so its id stands for it.`);
    return id;
  };
  const connection = connectionId && (connections.get(connectionId) ?? gone('connection', connectionId));
  // As text, a card costs the parser one value instead of hundreds.
  const card = agentCardUrl ? undefined : JSON.stringify(await storedCard(api, folder.key, slug), undefined, 2);
  if (card?.includes(MASK)) {
    remark(`The card of ${folder.name}/${slug} has URLs whose queries are masked. Another gateway needs them again.`);
  }
  const fields = {
    agentCardUrl: agentCardUrl ? exportedUrl(agentCardUrl, ...names, 'card') : undefined,
    endpointUrl: endpointUrl && exportedUrl(endpointUrl, ...names, 'endpoint'),
    relay: relayId && (relays.get(relayId) ?? gone('relay', relayId)),
    connection: typeof connection === 'object' && connection?.folder === folder.name ? connection.name : connection,
    headers: headers.map(({ name, value }) => ({
      name,
      value: value.includes(MASK) ? referenceTo(...names, 'header', name) : value,
    })),
    guardrails: agent.guardrails.map(({ url, baseUrl, apiKey, needsReentry, ...plain }) => ({
      ...plain,
      ...(url && { url: exportedUrl(url, ...names, 'guardrail', plain.name) }),
      ...(baseUrl && { baseUrl: exportedUrl(baseUrl, ...names, 'guardrail', plain.name) }),
      ...(apiKey && { apiKey: referenceTo(...names, 'guardrail', plain.name, 'api-key') }),
    })),
    isActive,
    tasks,
    pushNotifications,
    extraMethods,
    timeouts,
    rateLimits,
    agentCardJson: card,
  };
  // Empty lists stay, since --prune acts on no list that is left out.
  const defaults = { ...AGENT_DEFAULTS, guardrails: undefined, pushNotifications: relayId === null };
  return { slug, name, description, ...unlessDefault(fields, defaults) };
}

export function exportDeployment(
  { folder }: Exporting,
  deployment: FolderState['deployments'][number],
): Unchecked<DeploymentEntry> {
  const { name, description, version, tools, historyWindow, maxToolCalls } = deployment;
  const { kind, baseUrl, apiKey, ...plain } = deployment.runtime;
  const names = ['deployment', folder.name, name];
  return {
    name,
    version,
    ...unlessDefault({ description, tools, historyWindow, maxToolCalls }, RELEASE_DEFAULTS),
    runtime: {
      kind,
      ...(baseUrl && { baseUrl: exportedUrl(baseUrl, ...names) }),
      ...(apiKey && { apiKey: referenceTo(...names, 'api-key') }),
      ...unlessDefault(plain, { instructions: '' }),
    },
  };
}
