import { rootCertificates } from 'node:tls';
import { Agent, type Dispatcher } from 'undici';
import { WebSocketLinks } from '../../adapters/relay/websocket-links.js';
import { DirectProbe } from '../../adapters/upstream/direct-probe.js';
import { GuardedDispatchers, systemResolver, type Resolver } from '../../adapters/upstream/guarded-dispatchers.js';
import { HttpCardSource } from '../../adapters/upstream/http-card-source.js';
import { RelayedDispatchers } from '../../adapters/upstream/relayed-dispatchers.js';
import { relayedProbe } from '../../adapters/upstream/relayed-probe.js';
import { UndiciUpstream } from '../../adapters/upstream/undici-upstream.js';
import { RelayTokens } from '../../application/relay/relay-tokens.js';
import { NetworkGuard } from '../../domain/network/guard.js';
import type { Settings } from '../settings/settings.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export interface NetworkParts {
  readonly resolver: Resolver;
  /** For every URL that an API user can supply. */
  readonly dispatchers: GuardedDispatchers;
  readonly links: WebSocketLinks;
  /** For the agents behind relays, and nothing else. */
  readonly relayed: RelayedDispatchers;
  /** For URLs in the operator's own settings, which the guard does not judge. */
  readonly operatorDispatcher: Dispatcher;
}

export const NETWORK_SERVICES = [
  'guardOf',
  'cardSource',
  'upstream',
  'pathProbe',
  'relayLinks',
  'relayTokens',
] as const;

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
    .bind('links', ['log', 'node'], ({ log, node }) => wiring.closing(new WebSocketLinks(log, node)))
    .bind('relayLinks', ['links'], ({ links }) => links)
    .bind('relayTokens', ['journals', 'links'], ({ journals, links }) => new RelayTokens(journals, links))
    .bind('tunnels', ['links'], ({ links }) => links)
    .bind('relayed', ['tunnels'], ({ tunnels }) => wiring.closing(new RelayedDispatchers(tunnels)))
    .bind('upstream', ['dispatchers', 'relayed'], ({ dispatchers, relayed }) =>
      wiring.closing(new UndiciUpstream(dispatchers, relayed)),
    )
    .bind('pathProbe', ['dispatchers', 'resolver', 'tunnels', 'now'], ({ dispatchers, resolver, tunnels, now }) => {
      const [direct, relayed] = [new DirectProbe(dispatchers, resolver, now), relayedProbe(tunnels, now)];
      return {
        probe: (target) =>
          target.relayId ? relayed(target.relayId, target.origin, target.timeouts.connectMs) : direct.probe(target),
      };
    })
    .bind(
      'cardSource',
      ['dispatchers', 'relayed', 'limits'],
      ({ dispatchers, relayed, limits }) => new HttpCardSource(dispatchers, relayed, limits),
    );
}
