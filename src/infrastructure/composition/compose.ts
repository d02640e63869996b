import { pino } from 'pino';
import type { KeyRing } from '../../application/ports/key-ring.js';
import type { Services } from '../../application/services.js';
import type { Adapters, DiallingPorts } from '../library/adapters.js';
import { limitsOf, type Settings } from '../settings/settings.js';
import { Wiring } from '../wiring.js';
import { ACCESS_SERVICES, bindAccess } from './access.js';
import { AUDIT_SERVICES, bindAudit } from './audit.js';
import { bindCalls, CALL_SERVICES } from './calls.js';
import { bindConversations, CONVERSATION_SERVICES, type ConversationAdapters } from './conversations.js';
import { bindExternalStores } from './external-stores.js';
import { bindGuardrails, GUARDRAIL_SERVICES } from './guardrails.js';
import { bindHistory, HISTORY_SERVICES } from './history.js';
import { bindNetwork, NETWORK_SERVICES, type NetworkParts } from './network.js';
import { bindNodes, NODE_SERVICES, type NodeParts } from './nodes.js';
import { bindReplacements } from './replacements.js';
import { bindStores, mayCreate, type StoreAccess, type StoreParts } from './stores.js';
import { bindTraces, TRACE_SERVICES } from './traces.js';

export type { Adapters };

export interface Parts extends Services, DiallingPorts, ConversationAdapters, StoreParts, NetworkParts, NodeParts {
  readonly settings: Settings;
}

/** In the order that they are made. */
export const SERVICES = [
  'limits',
  'publicUrl',
  'now',
  'log',
  ...NODE_SERVICES,
  ...HISTORY_SERVICES,
  ...NETWORK_SERVICES,
  ...ACCESS_SERVICES,
  ...CALL_SERVICES,
  ...GUARDRAIL_SERVICES,
  ...AUDIT_SERVICES,
  ...TRACE_SERVICES,
  ...CONVERSATION_SERVICES,
] as const;

export interface Purpose {
  readonly access: StoreAccess;
  readonly adapters?: Adapters;
  readonly publicUrl?: () => string;
  /** In place of the keys that the store holds. */
  readonly keys?: (wiring: Wiring<Parts>) => KeyRing | Promise<KeyRing>;
}

/** The composition root. This folder is the one place that knows which adapter stands behind each port. */
export function compose(
  settings: Settings,
  { access, adapters = {}, publicUrl = () => '', keys }: Purpose,
): Wiring<Parts> {
  const wiring = new Wiring<Parts>();
  if (keys) wiring.bind('keys', [], () => keys(wiring));
  bindReplacements(wiring, settings, adapters);
  wiring
    .bind('settings', [], () => settings)
    .bind('limits', [], () => limitsOf(settings))
    .bind('publicUrl', [], () => publicUrl)
    .bind('now', [], () => () => Date.now())
    .bind('log', [], () => pino({ level: settings.logLevel, base: null }, process.stderr));
  bindStores(wiring, settings, access);
  bindHistory(wiring, settings, { isInDatabase: !adapters.sealedStore, mayCreate: mayCreate(access) });
  bindNodes(wiring, access);
  bindNetwork(wiring, settings);
  bindAccess(wiring);
  bindExternalStores(wiring);
  bindCalls(wiring);
  bindGuardrails(wiring);
  bindAudit(wiring);
  bindTraces(wiring);
  bindConversations(wiring);
  return wiring;
}
