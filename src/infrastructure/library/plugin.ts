import type { FastifyInstance, FastifyPluginAsync, RegisterOptions } from 'fastify';
import { gatehouseHttp, refuse } from '../../adapters/http/plugin.js';
import { endCalls, printAdminToken } from '../gateway.js';
import { openCore, type Core } from '../open-core.js';
import { isWildcard } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import { checkOptions } from './check-options.js';
import { routeLinkUpgrades } from './link-upgrades.js';
import type { GatewayOptions } from './options.js';

const OF_THE_SERVER = ['host', 'port', 'tlsCert', 'tlsKey', 'shutdownDelay'] as const;

function refuseMisfit(app: FastifyInstance, { settings }: GatewayOptions): void {
  const misplaced = OF_THE_SERVER.find((name) => settings?.[name] !== undefined);
  if (misplaced) throw new StartupError(`settings.${misplaced} has no place in the plugin, whose server is yours`);
  if (app.initialConfig.http2) throw new StartupError('The plugin needs a server of HTTP/1.1, without http2');
}

/** The application goes on when the gateway cannot, so from then on its routes refuse everything. */
function stopWith(app: FastifyInstance, core: Core): (cause: string) => void {
  let isStopped = false;
  let draining: Promise<void> | undefined;
  let closing: Promise<void> | undefined;
  const drain = () => (draining ??= core.drain());
  const close = () => (closing ??= drain().then(() => core.close()));
  app.addHook('onRequest', (request, reply, next) => {
    if (isStopped || draining) refuse(request, reply, { type: 'ShuttingDown' });
    else next();
  });
  app.addHook('preClose', drain).addHook('onClose', close);
  return (cause) => {
    isStopped = true;
    const { log } = core.http.services;
    log.error({ cause }, 'The gateway has stopped');
    endCalls(core)
      .then(close)
      .catch((error: unknown) => log.error({ err: error }, 'The gateway did not close cleanly'));
  };
}

export interface GatewayPluginOptions extends GatewayOptions {
  /** For an application that has a page of its own at the prefix. */
  readonly withoutConsole?: boolean;
}

/** The gateway in an application's own server. All that it adds stays inside its own scope. */
export const gatewayPlugin: FastifyPluginAsync<GatewayPluginOptions> = async (
  app,
  given: GatewayPluginOptions & RegisterOptions,
) => {
  // The first two are Fastify's own.
  const { prefix, logLevel, withoutConsole, ...options } = given;
  const checked = checkOptions(options);
  refuseMisfit(app, options);
  const { settings, onAdminToken = printAdminToken } = checked;

  const base = app.prefix.replace(/\/$/, '');
  // A server that does not listen is reached by `inject`, which calls it localhost.
  const origin = () => (app.server.listening ? app.listeningOrigin : 'http://localhost');
  const core = await openCore({ ...checked, onAdminToken, publicUrl: () => settings.publicUrl ?? origin() + base });
  const stop = stopWith(app, core);
  void core.mustStop.then(stop);
  app.addHook('onListen', (done) => {
    const address = app.server.address();
    if (settings.publicUrl === undefined && (typeof address === 'string' || isWildcard(address?.address ?? ''))) {
      stop('The server listens on no single address, so settings.publicUrl must say which one callers use');
    }
    done();
  });

  routeLinkUpgrades(app.server, base);
  if (base !== '')
    app.setNotFoundHandler((request, reply) => refuse(request, reply, { type: 'NotFound', what: 'route' }));
  // The application would log each URL, and that of the OAuth callback holds a code.
  await app.register(gatehouseHttp, { ...core.http, withoutConsole, logLevel: 'error' });
};
