import type { ServerResponse } from 'node:http';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import { admit, type Visit } from '../../application/access/admit.js';
import { CARD_PATH, DEPLOYMENT_PATH, REMOTE_AGENT_PATH } from '../../application/api/agent-urls.js';
import { fillPath } from '../../application/api/route.js';
import type { ReplySink } from '../../application/call/conduit.js';
import { headerOf } from '../../application/call/headers.js';
import { RemoteCall } from '../../application/call/remote-call.js';
import { serveCard } from '../../application/call/serve-card.js';
import { InboundCall } from '../../application/conversation/inbound-call.js';
import { serveDeploymentCard, type Bytes } from '../../application/deployment/serve-card.js';
import type { Trace } from '../../application/ports/trace-store.js';
import type { HeaderMap } from '../../application/ports/upstream.js';
import type { Soon } from '../../application/projections/memo.js';
import type { Services } from '../../application/services.js';
import { continueTrace } from '../../application/traces/trace-context.js';
import type { Failure } from '../../domain/failure.js';
import { folderKeyIn } from '../../domain/names.js';
import { logIfOurs, sendBug, sendRpcError } from './answers.js';
import { paced } from './fair-turns.js';
import { onClose, ResponseSink } from './response-sink.js';

interface Shape {
  Params: { org: string; tenant: string; folderKey: string; slug?: string; deploymentId?: string };
  Querystring: HeaderMap;
}
type Request = FastifyRequest<Shape>;
type Handler = (request: Request, response: ServerResponse, visit: Visit) => void;

/** What differs between the two kinds of agent. */
interface Kind {
  readonly path: string;
  readonly trace: Trace['kind'];
  readonly caching: string;
  call(services: Services, request: Request, visit: Visit, sink: ReplySink): RemoteCall | InboundCall;
  card(services: Services, request: Request, visit: Visit): Soon<Bytes>;
}

function versionAskedIn({ headers, query }: Request): string | undefined {
  const header = headerOf(headers, 'a2a-version');
  if (header) return header;
  const name = Object.keys(query).find((key) => key.toLowerCase() === 'a2a-version');
  return name && headerOf(query, name);
}

const refIn = ({ params: { folderKey, slug = '', deploymentId = '' } }: Request) => ({
  folderKey: folderKeyIn(folderKey),
  slug,
  deploymentId,
});

const KINDS: readonly Kind[] = [
  {
    path: REMOTE_AGENT_PATH,
    trace: 'call',
    caching: 'private',
    call: (services, request, visit, sink) =>
      new RemoteCall(services, visit, refIn(request), versionAskedIn(request), sink),
    card: (services, request, visit) => serveCard(services, visit, refIn(request), versionAskedIn(request)),
  },
  {
    path: DEPLOYMENT_PATH,
    trace: 'inbound',
    // A release shows in the card at once.
    caching: 'private, max-age=0',
    call: (services, request, visit, sink) => new InboundCall(services, visit, refIn(request), sink),
    card: (services, request, visit) => serveDeploymentCard(services, visit, refIn(request), versionAskedIn(request)),
  },
];

const call =
  (services: Services, kind: Kind): Handler =>
  (request, response, visit) => {
    const begun = kind.call(services, request, visit, new ResponseSink(response, visit.context.traceId, services.log));
    if (!begun.open()) return;
    request.raw
      .on(
        'data',
        paced(request.raw, (chunk) => begun.receive(chunk)),
      )
      .on('end', () => begun.finish());
    response.on('drain', () => begun.drain());
    onClose(response, () => begun.fail({ type: 'CallerLeft' }));
  };

const card =
  (services: Services, kind: Kind): Handler =>
  (request, response, visit) => {
    const answer = (outcome: Awaited<ReturnType<Kind['card']>>): void => {
      if (isLeft(outcome)) {
        logIfOurs(services.log, outcome.left, visit.context.traceId);
        return sendRpcError(response, outcome.left, visit.context.traceId);
      }
      const { bytes, etag, modified } = outcome.right;
      const vary = response.hasHeader('vary') ? 'A2A-Version, Authorization, Origin' : 'A2A-Version, Authorization';
      const headers = ['etag', etag, 'vary', vary, 'cache-control', kind.caching];
      if (modified !== undefined) headers.push('last-modified', modified);
      if (request.headers['if-none-match']?.includes(etag)) return void response.writeHead(304, headers).end();
      headers.push('content-type', 'application/json', 'content-length', String(bytes.length));
      response.writeHead(200, headers).end(bytes);
    };
    const outcome = kind.card(services, request, visit);
    if (outcome instanceof Promise) void outcome.then(answer);
    else answer(outcome);
  };

/** In an application's own server the router may ignore slashes, and would refuse a route that it takes for another. */
function distinctIn({ initialConfig }: FastifyInstance, urls: readonly string[]): string[] {
  const ignores = (what: 'ignoreTrailingSlash' | 'ignoreDuplicateSlashes') =>
    initialConfig[what] === true || initialConfig.routerOptions?.[what] === true;
  const asRouted = (url: string) => {
    const single = ignores('ignoreDuplicateSlashes') ? url.replaceAll('//', '/') : url;
    return ignores('ignoreTrailingSlash') ? single.replace(/\/$/, '') : single;
  };
  return [...new Map(urls.map((url) => [asRouted(url), url])).values()];
}

/** The routes of remote and deployed agents. They answer on the raw response, so that bytes pass without Fastify's buffering. */
export function a2aRoutes(app: FastifyInstance, services: Services, hasCors: boolean): void {
  const route = (method: 'GET' | 'POST', url: string, trace: Trace['kind'], handle: Handler) => {
    const serve = (request: Request, response: ServerResponse, visit: Either<Failure, Visit>, traceId: string) => {
      if (!isLeft(visit)) return handle(request, response, visit.right);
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
      const visit = admit(services, trace, params, headers, context);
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

  for (const kind of KINDS) {
    const base = fillPath(kind.path, (name) => `:${name}`);
    // Clients join the URL that we hand out, which ends in a slash, to paths that may begin with one.
    const own = distinctIn(app, [base, `${base}/`, `${base}//`]);
    for (const url of own) route('POST', url, kind.trace, call(services, kind));
    for (const url of [...own, ...distinctIn(app, [`${base}/${CARD_PATH}`, `${base}//${CARD_PATH}`])]) {
      route('GET', url, 'card', card(services, kind));
      if (hasCors) app.options(url, (_, reply) => reply.code(204).send());
    }
  }
}
