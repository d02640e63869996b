import { folderAgents, keepingUnique, onAgent } from '../../../src/domain/remote-agent/folder-agents.js';
import { historyOf } from '../../support/given.js';

export const given = historyOf(folderAgents);

export const HOME = 'https://home.example';
export const ELSEWHERE = 'https://elsewhere.example';

/** Ada set the agent's key. Bob did not, and neither did the administrator, who holds Secrets.Send. */
export const ada = { id: 'ada', maySendSecrets: false };
export const bob = { id: 'bob', maySendSecrets: false };
export const administrator = { id: 'administrator', maySendSecrets: true };

export const sealed = (id) => ({ id, hash: `hash of ${id}` });
export const at = (origin, path = '/rpc') => ({ url: origin + path });
export const cardAt = (origin, path = '/rpc') => ({
  document: sealed(`card of ${origin}${path}`),
  endpoints: [{ version: '1.0', address: at(origin, path) }],
});
export const KEY = { name: 'X-Key', value: sealed('key'), setBy: 'ada' };

export const registered = (fields = {}) => ({
  type: 'AgentRegistered',
  subject: 'weather',
  slug: 'weather',
  name: 'Weather',
  description: '',
  card: cardAt(HOME),
  cardUrl: at(HOME, '/card.json'),
  endpointUrl: null,
  relayId: null,
  headers: [],
  isActive: true,
  tasks: 'private',
  pushNotifications: true,
  extraMethods: [],
  timeouts: {},
  guardrails: [],
  rateLimits: {},
  ...fields,
});
export const registeredFromPaste = registered({ cardUrl: null });
export const registeredWithKey = registered({ headers: [KEY] });

/** Puts a decision to the agent, within its folder. */
export const weather = (decision) => keepingUnique(onAgent('weather', decision));
