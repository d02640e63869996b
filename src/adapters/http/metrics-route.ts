import type { FastifyInstance } from 'fastify';
import { isLeft } from 'fp-ts/lib/Either.js';
import { headerOf } from '../../application/call/headers.js';
import type { Services } from '../../application/services.js';
import { mayScrape } from '../../application/traces/may-scrape.js';
import { continueTrace } from '../../application/traces/trace-context.js';
import { sendProblem } from './answers.js';

export function metricsRoute(app: FastifyInstance, services: Services): void {
  app.get('/metrics', async ({ headers }, reply) => {
    const context = continueTrace(headerOf(headers, 'traceparent'));
    const allowed = await mayScrape(services, headers, context);
    if (isLeft(allowed)) return sendProblem(reply.hijack().raw, allowed.left, context.traceId);
    const { contentType, text } = await services.metrics.read();
    return reply.type(contentType).header('cache-control', 'no-store').send(text);
  });
}
