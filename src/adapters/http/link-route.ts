import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { isLeft, left, type Either } from 'fp-ts/lib/Either.js';
import type { Services } from '../../application/services.js';
import { newTraceId } from '../../application/traces/trace-context.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { RelayId } from '../../domain/names.js';
import { LINK_PATH, LINK_PROTOCOL } from '../../domain/relay/link.js';
import { sendProblem } from './answers.js';

/** Takes the request's socket over as a link, unless it resolves to a failure. */
export type AcceptLink = (
  request: IncomingMessage,
  authenticate: () => Either<Failure, RelayId>,
) => Promise<Failure | undefined>;

function refuseHandshake({ headers }: IncomingMessage): Failure | undefined {
  if (headers.upgrade?.toLowerCase() !== 'websocket') {
    return invalidInput('a link is a WebSocket, so a proxy in front must pass on the headers Upgrade and Connection');
  }
  return headers['sec-websocket-protocol']?.split(/, */).includes(LINK_PROTOCOL)
    ? undefined
    : invalidInput(`this gateway's links speak ${LINK_PROTOCOL}, so the client must be of a version that does`);
}

/** Where a relay's client dials in. Its token says which relay and tenant it is for. */
export function linkRoute(app: FastifyInstance, { relayTokens, traces, node }: Services, accept: AcceptLink): void {
  app.get(LINK_PATH, async ({ raw: request }, reply) => {
    const authenticate = () => relayTokens.authenticate(request.headers.authorization);
    const behind = await node.catchingUp();
    const admitted = behind ? left(behind) : authenticate();
    if (!behind && isLeft(admitted)) traces.unauthenticated++;
    const refusal = isLeft(admitted)
      ? admitted.left
      : (refuseHandshake(request) ?? (await accept(request, authenticate)));
    reply.hijack();
    // Node parses nothing more on a connection that has asked to be upgraded.
    if (refusal) sendProblem(reply.raw.setHeader('connection', 'close'), refusal, newTraceId());
  });
}
