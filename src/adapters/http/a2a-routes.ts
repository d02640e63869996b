import type { ServerResponse } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import { admit, type Visit } from '../../application/access/admit.js';
import { CARD_PATH, REMOTE_AGENT_PATH } from '../../application/api/agent-urls.js';
import { fillPath } from '../../application/api/route.js';
import { headerOf } from '../../application/call/headers.js';
import { RemoteCall } from '../../application/call/remote-call.js';
import { serveCard } from '../../application/call/serve-card.js';
import type { HeaderMap } from '../../application/ports/upstream.js';
import type { CardBytes } from '../../application/projections/prepared-agents.js';
import type { AgentRef } from '../../application/remote-agent/locate.js';
import type { Services } from '../../application/services.js';
import { continueTrace } from '../../application/traces/trace-context.js';
import type { Failure } from '../../domain/failure.js';
import { folderKeyIn } from '../../domain/names.js';
import { logIfOurs, sendBug, sendRpcError } from './answers.js';
import { onClose, ResponseSink } from './response-sink.js';

interface Shape {
  Params: { org: string; tenant: string; folderKey: string; slug: string };
  Querystring: HeaderMap;
}
type Request = FastifyRequest<Shape>;
type Handler = (request: Request, response: ServerResponse, visit: Visit, ref: AgentRef) => void;

function versionAskedIn({ headers, query }: Request): string | undefined {
  const header = headerOf(headers, 'a2a-version');
  if (header) return header;
  const name = Object.keys(query).find((key) => key.toLowerCase() === 'a2a-version');
  return name && headerOf(query, name);
}

const call =
  (services: Services): Handler =>
  (request, response, visit, ref) => {
    const sink = new ResponseSink(response, visit.context.traceId, services.log);
    const remote = new RemoteCall(services, visit, ref, versionAskedIn(request), sink);
    if (!remote.open()) return;
    request.raw.on('data', (chunk: Buffer) => remote.receive(chunk)).on('end', () => remote.finish());
    response.on('drain', () => remote.drain());
    onClose(response, () => remote.fail({ type: 'CallerLeft' }));
  };

const card =
  (services: Services): Handler =>
  (request, response, visit, ref) => {
    const answer = (outcome: Either<Failure, CardBytes>): void => {
      if (isLeft(outcome)) {
        logIfOurs(services.log, outcome.left, visit.context.traceId);
        return sendRpcError(response, outcome.left, visit.context.traceId);
      }
      const { bytes, etag } = outcome.right;
      const vary = response.hasHeader('vary') ? 'A2A-Version, Authorization, Origin' : 'A2A-Version, Authorization';
      const headers = ['etag', etag, 'vary', vary, 'cache-control', 'private'];
      if (request.headers['if-none-match']?.includes(etag)) return void response.writeHead(304, headers).end();
      headers.push('content-type', 'application/json', 'content-length', String(bytes.length));
      response.writeHead(200, headers).end(bytes);
    };
    const outcome = serveCard(services, visit, ref, versionAskedIn(request));
    if (outcome instanceof Promise) void outcome.then(answer);
    else answer(outcome);
  };

/** The routes of remote agents. They answer on the raw response, so that bytes pass without Fastify's buffering. */
export function a2aRoutes(app: FastifyInstance, services: Services, hasCors: boolean): void {
  const route = (method: 'GET' | 'POST', url: string, handle: Handler) => {
    const serve = (request: Request, response: ServerResponse, visit: Either<Failure, Visit>, traceId: string) => {
      const { folderKey, slug } = request.params;
      if (!isLeft(visit)) return handle(request, response, visit.right, { folderKey: folderKeyIn(folderKey), slug });
      logIfOurs(services.log, visit.left, traceId);
      sendRpcError(response, visit.left, traceId);
    };
    // As an onRequest hook this runs before Fastify would look at the body, and the handler is never reached.
    const onRequest = (request: Request, reply: FastifyReply) => {
      const { raw: response } = reply.hijack();
      if (hasCors)
        for (const [name, value] of Object.entries(reply.getHeaders())) response.setHeader(name, value ?? '');

      const { params, headers } = request;
      const context = continueTrace(headerOf(headers, 'traceparent'));
      const visit = admit(services, method === 'POST' ? 'call' : 'card', params, headers, context);
      if (!(visit instanceof Promise)) return serve(request, response, visit, context.traceId);
      visit
        .then((verified) => {
          // A caller who left meanwhile would never be heard to close.
          if (!request.raw.destroyed) serve(request, response, verified, context.traceId);
        })
        .catch((error: unknown) => sendBug(services.log, response, error, context.traceId));
    };
    app.route<Shape>({ method, url, onRequest, handler: onRequest });
  };

  const base = fillPath(REMOTE_AGENT_PATH, (name) => `:${name}`);
  // Clients join the URL that we hand out, which ends in a slash, to paths that may begin with one.
  for (const slashes of ['', '/', '//']) {
    route('POST', base + slashes, call(services));
    route('GET', base + slashes, card(services));
    if (slashes) route('GET', base + slashes + CARD_PATH, card(services));
    if (hasCors) app.options(base + slashes, (_, reply) => reply.code(204).send());
    if (hasCors && slashes) app.options(base + slashes + CARD_PATH, (_, reply) => reply.code(204).send());
  }
}
