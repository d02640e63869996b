import { rootCertificates } from 'node:tls';
import { Agent, type Dispatcher } from 'undici';
import { DirectProbe } from '../../adapters/upstream/direct-probe.js';
import { GuardedDispatchers, systemResolver, type Resolver } from '../../adapters/upstream/guarded-dispatchers.js';
import { HttpCardSource } from '../../adapters/upstream/http-card-source.js';
import { UndiciUpstream } from '../../adapters/upstream/undici-upstream.js';
import type { Services } from '../../application/services.js';
import { NetworkGuard } from '../../domain/network/guard.js';
import type { Settings } from '../settings/settings.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export interface NetworkAdapters extends Pick<Services, 'cardSource' | 'upstream' | 'pathProbe'> {
  readonly resolver: Resolver;
}

export interface NetworkParts extends NetworkAdapters {
  /** For every URL that an API user can supply. */
  readonly dispatchers: GuardedDispatchers;
  /** For URLs in the operator's own settings, which the guard does not judge. */
  readonly operatorDispatcher: Dispatcher;
}

export const NETWORK_SERVICES = ['guardOf', 'cardSource', 'upstream', 'pathProbe'] as const;

export function bindNetwork(wiring: Wiring<Parts>, { allowPrivate, caFile, connectTimeout }: Settings): void {
  const authorities = caFile === undefined ? undefined : [...rootCertificates, caFile];
  wiring
    .bind('resolver', [], () => systemResolver)
    .bind('guardOf', [], () => (tenant) => new NetworkGuard(allowPrivate, tenant))
    .bind('dispatchers', ['guardOf', 'resolver'], ({ guardOf, resolver }) =>
      wiring.closing(new GuardedDispatchers({ guardOf, resolve: resolver, authorities })),
    )
    .bind('operatorDispatcher', [], () => {
      const agent = new Agent({ connect: { ca: authorities, rejectUnauthorized: true, timeout: connectTimeout } });
      wiring.closing({ close: () => agent.destroy() });
      return agent;
    })
    .bind('upstream', ['dispatchers'], ({ dispatchers }) => wiring.closing(new UndiciUpstream(dispatchers)))
    .bind(
      'pathProbe',
      ['dispatchers', 'resolver', 'now'],
      (each) => new DirectProbe(each.dispatchers, each.resolver, each.now),
    )
    .bind(
      'cardSource',
      ['dispatchers', 'limits'],
      ({ dispatchers, limits }) => new HttpCardSource(dispatchers, limits),
    );
}
