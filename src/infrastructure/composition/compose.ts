import { pino } from 'pino';
import type { ExternalStores } from '../../application/ports/external-stores.js';
import type { Services } from '../../application/services.js';
import { limitsOf, type Settings } from '../settings/settings.js';
import { Wiring } from '../wiring.js';
import { ACCESS_SERVICES, bindAccess } from './access.js';
import { bindCalls, CALL_SERVICES } from './calls.js';
import { bindExternalStores } from './external-stores.js';
import { bindNetwork, NETWORK_SERVICES, type NetworkAdapters, type NetworkParts } from './network.js';
import { bindStores, HISTORY_SERVICES, type StoreAdapters, type StoreParts } from './stores.js';

/** The parts that an embedder or a test may replace. */
export interface Adapters extends StoreAdapters, NetworkAdapters, Pick<Services, 'taskOwners' | 'log' | 'now'> {
  readonly externalStores: ExternalStores;
}

export interface Parts extends Services, Adapters, StoreParts, NetworkParts {
  readonly settings: Settings;
}

/** In the order that they are made. */
export const SERVICES = [
  'limits',
  'publicUrl',
  'now',
  'log',
  ...HISTORY_SERVICES,
  ...NETWORK_SERVICES,
  ...ACCESS_SERVICES,
  ...CALL_SERVICES,
] as const;

/** The composition root. This folder is the one place that knows which adapter stands behind each port. */
export function compose(settings: Settings, adapters: Partial<Adapters>, publicUrl: () => string): Wiring<Parts> {
  const wiring = new Wiring<Parts>();
  for (const name of Object.keys(adapters) as (keyof Adapters)[]) {
    const adapter = adapters[name];
    if (adapter) wiring.bind(name, [], () => adapter);
  }
  wiring
    .bind('settings', [], () => settings)
    .bind('limits', [], () => limitsOf(settings))
    .bind('publicUrl', [], () => publicUrl)
    .bind('now', [], () => () => Date.now())
    .bind('log', [], () => pino({ level: settings.logLevel, base: null }, process.stderr));
  bindStores(wiring, settings, adapters.sealedStore === undefined);
  bindNetwork(wiring, settings);
  bindAccess(wiring);
  bindExternalStores(wiring);
  bindCalls(wiring);
  return wiring;
}
