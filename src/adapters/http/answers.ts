import type { ServerResponse } from 'node:http';
import { errorHeaders, problemOf, rpcErrorOf } from '../../application/api/error-bodies.js';
import { describeFailure, detailOf } from '../../application/api/errors.js';
import type { Log } from '../../application/ports/log.js';
import type { Failure } from '../../domain/failure.js';

/** Failures that are the operator's to mend. Their replies point to the log. */
export function logIfOurs(log: Log, failure: Failure, traceId: string): void {
  if (failure.type !== 'StoreUnavailable' && failure.type !== 'HistoryDamaged') return;
  log.error({ traceId, code: describeFailure(failure).code }, detailOf(failure));
}

function send(response: ServerResponse, failure: Failure, type: string, body: string): void {
  const headers = { ...errorHeaders(failure), 'content-type': type, 'content-length': Buffer.byteLength(body) };
  // Node reads on through an unwanted body to keep the connection, which a caller this slow would never finish.
  if (failure.type === 'CallerTooSlow') response.setHeader('connection', 'close');
  response.writeHead(describeFailure(failure).status, headers).end(body);
}

export const sendRpcError = (response: ServerResponse, failure: Failure, traceId: string, rpcId = 'null'): void =>
  send(response, failure, 'application/json', rpcErrorOf(failure, traceId, rpcId));

export const sendProblem = (response: ServerResponse, failure: Failure, traceId: string): void =>
  send(response, failure, 'application/problem+json', JSON.stringify(problemOf(failure, traceId)));
