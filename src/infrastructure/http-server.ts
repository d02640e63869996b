import { isIPv6, type AddressInfo } from 'node:net';
import { fastify, type FastifyInstance } from 'fastify';
import { pacePipelining } from '../adapters/http/fair-turns.js';
import { gatehouseHttp, handleError, refuse, type HttpOptions } from '../adapters/http/plugin.js';
import { messageOf } from '../application/effects.js';
import type { Settings } from './settings/settings.js';
import { StartupError } from './startup-error.js';

/** Lets the gateway's own check of a slow request, which has a better message, come before Node's. */
const TIMEOUT_MARGIN_MS = 5000;

/** It is returned in an object because a Fastify instance is thenable. */
export async function createHttpServer(settings: Settings, options: HttpOptions): Promise<{ app: FastifyInstance }> {
  const { tlsCert: cert, tlsKey: key } = settings;
  const app: FastifyInstance = fastify({
    ...(cert !== undefined && { https: { cert, key } }),
    requestTimeout: settings.requestTimeout + TIMEOUT_MARGIN_MS,
    routerOptions: { maxParamLength: 2048 },
    return503OnClosing: false,
    frameworkErrors: handleError(options.services.log),
  });
  app.addHook('onRequest', pacePipelining);
  app.setNotFoundHandler((request, reply) => refuse(request, reply, { type: 'NotFound', what: 'route' }));

  // A proxy in front may or may not strip the public URL's path.
  const path = settings.publicUrl === undefined ? '' : new URL(settings.publicUrl).pathname.replace(/\/$/, '');
  for (const prefix of new Set(['', path])) await app.register(gatehouseHttp, { ...options, prefix });
  return { app };
}

/** Returns the URL that the server listens at. */
export async function listen(app: FastifyInstance, { host, port, tlsCert }: Settings): Promise<string> {
  try {
    await app.listen({ host, port, backlog: 4096 });
  } catch (error) {
    throw new StartupError(`Cannot listen: ${messageOf(error)}. Choose another --host or --port`);
  }
  const { port: chosen } = app.server.address() as AddressInfo;
  return `${tlsCert === undefined ? 'http' : 'https'}://${isIPv6(host) ? `[${host}]` : host}:${chosen}`;
}
