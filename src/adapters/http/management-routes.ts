import type { FastifyInstance } from 'fastify';
import { isLeft } from 'fp-ts/lib/Either.js';
import { admit } from '../../application/access/admit.js';
import { DownloadOf } from '../../application/api/download.js';
import { API_BASE, fillPath, statusOf, type Route } from '../../application/api/route.js';
import { OPERATIONS, routes } from '../../application/api/routes.js';
import { headerOf } from '../../application/call/headers.js';
import { manage, type Hold } from '../../application/manage.js';
import type { Services } from '../../application/services.js';
import { continueTrace } from '../../application/traces/trace-context.js';
import { isObject } from '../../domain/json/parse.js';
import { logIfOurs, sendProblem } from './answers.js';
import { readJson } from './read-json.js';
import { sendDownload } from './send-download.js';

export function managementRoutes(app: FastifyInstance, services: Services): void {
  // Bodies are left unread until the caller is known to be allowed.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _body, done) => done(null));

  for (const name of OPERATIONS) {
    const route: Route = routes[name];
    app.route<{ Params: { org: string; tenant: string } }>({
      method: route.method,
      url: fillPath(API_BASE + route.path, (parameter) => `:${parameter}`),
      async handler({ params, query, headers, raw }, reply) {
        const context = continueTrace(headerOf(headers, 'traceparent'));
        const visit = await admit(services, 'change', params, headers, context);
        const request = {
          params,
          query,
          ifMatch: headers['if-match'],
          readBody: (hold: Hold) => readJson(raw, services.limits, hold),
        };
        const outcome = isLeft(visit) ? visit : await manage(services, name, visit.right.principal, context, request)();

        if (isLeft(outcome)) {
          logIfOurs(services.log, outcome.left, context.traceId);
          return sendProblem(reply.hijack().raw, outcome.left, context.traceId);
        }
        const { right: body } = outcome;
        if (route.reply instanceof DownloadOf && route.reply.is(body))
          return sendDownload(services, reply.hijack().raw, body, context.traceId);
        if (isObject(body) && typeof body.revision === 'number') reply.header('etag', `"${body.revision}"`);
        return reply.code(statusOf(route)).header('cache-control', 'no-store').send(body);
      },
    });
  }
}
