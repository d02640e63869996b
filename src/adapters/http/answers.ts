import type { ServerResponse } from 'node:http';
import { errorEventOf, errorHeaders, problemOf, rpcErrorOf } from '../../application/api/error-bodies.js';
import { describeFailure, detailOf } from '../../application/api/errors.js';
import type { Log } from '../../application/ports/log.js';
import type { Failure } from '../../domain/failure.js';

const EVENT_STREAM = 'text/event-stream';

/** How long a connection that is being closed may take to deliver what was written before. */
export const LINGER_MS = 1000;

/** Failures that are the operator's to mend. Their replies point to the log. */
export function logIfOurs(log: Log, failure: Failure, traceId: string): void {
  if (failure.type !== 'StoreUnavailable' && failure.type !== 'HistoryDamaged') return;
  log.error({ traceId, code: describeFailure(failure).code }, detailOf(failure));
}

function send(response: ServerResponse, failure: Failure, type: string, body: string): void {
  const headers = { ...errorHeaders(failure), 'content-type': type, 'content-length': Buffer.byteLength(body) };
  const { status } = describeFailure(failure);
  if (failure.type !== 'CallerTooSlow') return void response.writeHead(status, headers).end(body);
  // Node reads on through an unwanted body to keep the connection, which a caller this slow would never finish.
  response.writeHead(status, { ...headers, connection: 'close' }).write(body);
  // Closing on a caller that is still sending resets the connection, and takes a reply that it has yet to read.
  setTimeout(() => response.end(), LINGER_MS).unref();
}

export function sendRpcError(response: ServerResponse, failure: Failure, traceId: string, rpcId = 'null'): void {
  // A 0.3 client that asked for a stream reads a 200 as nothing else, and would show its user a complaint about the type.
  if (response.req.headers.accept === EVENT_STREAM && describeFailure(failure).status === 200) {
    send(response, failure, EVENT_STREAM, errorEventOf(failure, traceId, rpcId));
  } else {
    send(response, failure, 'application/json', rpcErrorOf(failure, traceId, rpcId));
  }
}

/** For a bug on an A2A route, whose reply Fastify no longer looks after. */
export function sendBug(log: Log, response: ServerResponse, error: unknown, traceId: string): void {
  log.error({ traceId, err: error }, 'A request met a bug');
  if (response.headersSent) response.destroy();
  else sendRpcError(response, { type: 'InternalError' }, traceId);
}

export const sendProblem = (response: ServerResponse, failure: Failure, traceId: string): void =>
  send(response, failure, 'application/problem+json', JSON.stringify(problemOf(failure, traceId)));
