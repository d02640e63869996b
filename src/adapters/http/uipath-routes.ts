import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isLeft } from 'fp-ts/lib/Either.js';
import { admit } from '../../application/access/admit.js';
import { headerOf } from '../../application/call/headers.js';
import type { Attempt } from '../../application/effects.js';
import type { HeaderMap } from '../../application/ports/upstream.js';
import type { Principal } from '../../application/projections/directory.js';
import {
  getUipathRecord,
  listUipathRecords,
  type FolderChoice,
} from '../../application/remote-agent/uipath-records.js';
import type { Services } from '../../application/services.js';
import { continueTrace } from '../../application/traces/trace-context.js';
import { logIfOurs, sendProblem } from './answers.js';

const BASE = '/:org/:tenant/agenthub_/api/remote-a2a-agents';

interface Shape {
  Params: { org: string; tenant: string; name?: string };
  Querystring: HeaderMap;
}
type Read = (caller: Principal, folder: FolderChoice, request: FastifyRequest<Shape>) => Attempt<object>;

function folderIn(headers: HeaderMap): FolderChoice {
  const encoded = headerOf(headers, 'x-uipath-folderpath-encoded');
  const path =
    encoded === undefined
      ? headerOf(headers, 'x-uipath-folderpath')
      : Buffer.from(encoded, 'base64').toString('utf16le');
  return { key: headerOf(headers, 'x-uipath-folderkey'), path };
}

/** The two routes with which UiPath's SDK finds a remote agent. */
export function uipathRoutes(app: FastifyInstance, services: Services): void {
  const route = (url: string, read: Read) =>
    app.get<Shape>(url, async (request, reply) => {
      const { params, headers } = request;
      const context = continueTrace(headerOf(headers, 'traceparent'));
      const visit = await admit(services, 'card', params, headers, context);
      const outcome = isLeft(visit) ? visit : await read(visit.right.principal, folderIn(headers), request)();
      if (!isLeft(outcome)) return reply.header('cache-control', 'no-store').send(outcome.right);
      logIfOurs(services.log, outcome.left, context.traceId);
      return sendProblem(reply.hijack().raw, outcome.left, context.traceId);
    });

  route(BASE, (caller, folder, { query }) => {
    const [top, skip, search] = ['top', 'skip', 'search'].map((name) => headerOf(query, name));
    return listUipathRecords(services, caller, folder, { top, skip, search });
  });
  route(`${BASE}/:name`, (caller, folder, { params }) => getUipathRecord(services, caller, folder, params.name ?? ''));
}
