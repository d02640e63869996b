import { DownloadOf } from './download.js';
import { Problem } from './error-bodies.js';
import { schemaOf } from './json-schema.js';
import { API_BASE, ID_PARAMETERS, parametersIn, statusOf, type Route } from './route.js';
import { OPERATIONS, routes } from './routes.js';

const IF_MATCH = {
  name: 'If-Match',
  in: 'header',
  description: 'Makes the change only if the revision is still this one',
  schema: { type: 'string' },
};

const contentOf = (reply: NonNullable<Route['reply']>) =>
  reply instanceof DownloadOf
    ? Object.fromEntries(reply.mediaTypes.map((type) => [type, { schema: { type: 'string' } }]))
    : { 'application/json': { schema: schemaOf(reply) } };

function operationOf(operationId: string, route: Route) {
  const { summary, needs, query, body, reply } = route;
  const inPath = parametersIn(API_BASE + route.path).map((name) => ({
    name,
    in: 'path',
    required: true,
    schema: ID_PARAMETERS.includes(name) ? { type: 'string', format: 'uuid' } : { type: 'string' },
  }));
  const inQuery = Object.entries(query?.optional ?? {}).map(([name, codec]) => ({
    name,
    in: 'query',
    schema: schemaOf(codec),
  }));
  return {
    operationId,
    summary,
    description: needs.length > 0 ? `Needs ${needs.join(' or ')}.` : undefined,
    parameters: [...inPath, ...inQuery, ...(route.conditional ? [IF_MATCH] : [])],
    requestBody: body && {
      required: Object.keys(body.required).length > 0,
      content: { 'application/json': { schema: schemaOf(body) } },
    },
    responses: {
      [statusOf(route)]: { description: 'Done', content: reply && contentOf(reply) },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiDocument(publicUrl: string) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const name of OPERATIONS) {
    const route: Route = routes[name];
    (paths[API_BASE + route.path] ??= {})[route.method.toLowerCase()] = operationOf(name, route);
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Gatehouse management API',
      version: '1',
      license: { name: 'Apache-2.0', identifier: 'Apache-2.0' },
    },
    servers: [{ url: publicUrl }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: 'Refused or failed',
          content: { 'application/problem+json': { schema: schemaOf(Problem) } },
        },
      },
    },
  };
}
