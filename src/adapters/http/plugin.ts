import type { FastifyCorsOptions } from '@fastify/cors';
import type { FastifyError, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { openApiDocument } from '../../application/api/openapi.js';
import type { Log } from '../../application/ports/log.js';
import type { Services } from '../../application/services.js';
import { newTraceId } from '../../application/traces/trace-context.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import { a2aRoutes } from './a2a-routes.js';
import { sendProblem, sendRpcError } from './answers.js';
import { callbackRoute } from './callback-route.js';
import { consoleRoutes } from './console-routes.js';
import { identityRoutes } from './identity-routes.js';
import { linkRoute, type AcceptLink } from './link-route.js';
import { managementRoutes } from './management-routes.js';
import { metricsRoute } from './metrics-route.js';
import { uipathRoutes } from './uipath-routes.js';

export interface HttpOptions {
  readonly services: Services;
  /** Browser origins that may use the A2A routes. */
  readonly corsOrigins: readonly string[];
  /** Why the gateway should get no traffic at the moment, if it should not. */
  readonly unreadiness: () => Promise<Failure | undefined>;
  readonly acceptLink: AcceptLink;
  /** For a host application that has its own page at `/`. */
  readonly withoutConsole?: boolean;
}

const isForAgents = (path = ''): boolean => path.includes('/agenthub_/a2a/');

/** Answers in the form that the URL's kind of client expects. */
export function refuse(request: FastifyRequest, reply: FastifyReply, failure: Failure, traceId = newTraceId()): void {
  const send = isForAgents(request.url) ? sendRpcError : sendProblem;
  send(reply.hijack().raw, failure, traceId);
}

/** For what Fastify itself rejects, and for bugs. */
export const handleError = (log: Log) => (error: FastifyError, request: FastifyRequest, reply: FastifyReply) => {
  // Fastify's messages quote the input, so only its code is passed on.
  if ((error.statusCode ?? 500) < 500)
    return refuse(request, reply, invalidInput(`the URL or a header is malformed (${error.code})`));
  const traceId = newTraceId();
  log.error({ traceId, err: error }, 'A request met a bug');
  refuse(request, reply, { type: 'InternalError' }, traceId);
};

/** The CORS plugin would answer a preflight for any URL, the management API's included, so it is asked per route. */
function corsFor(origins: readonly string[]): FastifyCorsOptions {
  const allowed = {
    origin: [...origins],
    methods: ['GET', 'POST'],
    exposedHeaders: ['a2a-version', 'a2a-extensions', 'x-a2a-extensions', 'retry-after', 'etag', 'www-authenticate'],
    maxAge: 600,
  };
  return {
    delegator: ({ routeOptions }, done) => done(null, isForAgents(routeOptions.url) ? allowed : { origin: false }),
  };
}

/** All of the gateway's routes. */
export const gatehouseHttp: FastifyPluginAsync<HttpOptions> = async (app, options) => {
  const { services, corsOrigins, unreadiness, acceptLink } = options;
  app.setErrorHandler(handleError(services.log));

  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', async (request, reply) => {
    const failure = await unreadiness();
    return failure ? refuse(request, reply, failure) : { status: 'ready' };
  });
  app.get('/openapi.json', () => openApiDocument(services.publicUrl()));

  metricsRoute(app, services);
  linkRoute(app, services, acceptLink);
  callbackRoute(app, services);
  uipathRoutes(app, services);
  await app.register(identityRoutes, { services });
  if (!options.withoutConsole) await app.register(consoleRoutes, { services });
  await app.register((scope, _, done) => {
    managementRoutes(scope, services);
    done();
  });
  await app.register(async (scope) => {
    const hasCors = corsOrigins.length > 0;
    if (hasCors) await scope.register(import('@fastify/cors'), corsFor(corsOrigins));
    a2aRoutes(scope, services, hasCors);
  });
};
