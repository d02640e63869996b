import * as t from 'io-ts';
import { listOf, struct } from '../../domain/codec.js';
import type { Failure } from '../../domain/failure.js';
import { describeFailure } from './errors.js';

/** RFC 9457 problem details. */
export const Problem = struct(
  { type: t.string, title: t.string, status: t.number, detail: t.string, code: t.string, traceId: t.string },
  /** What to give as confirmOrigin or approveSecrets, if that is what the request lacks. */
  { destinations: listOf(t.string) },
);
export type Problem = t.TypeOf<typeof Problem>;

export function problemOf(failure: Failure, traceId: string): Problem {
  const { status, code, message } = describeFailure(failure);
  const words = code.toLowerCase().split('_');
  const title = code.charAt(0) + words.join(' ').slice(1);
  const problem = { type: `urn:gatehouse:error:${words.join('-')}`, title, status, detail: message, code, traceId };
  if (failure.type === 'OriginUnconfirmed') return { ...problem, destinations: failure.to };
  return failure.type === 'ApprovalIncomplete' ? { ...problem, destinations: failure.destinations } : problem;
}

/** `rpcId` is already JSON, so that a number keeps every digit. The data has 1.0's form, which 0.3 allows too. */
export function rpcErrorOf(failure: Failure, traceId: string, rpcId: string): string {
  const { code, rpcCode, message } = describeFailure(failure);
  const domain = rpcCode < -32000 && rpcCode > -32100 ? 'a2a-protocol.org' : 'gatehouse';
  const data = [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: code, domain, metadata: { traceId } }];
  return `{"jsonrpc":"2.0","id":${rpcId},"error":${JSON.stringify({ code: rpcCode, message, data })}}`;
}

/** The same error as a server-sent event. */
export const errorEventOf = (failure: Failure, traceId: string, rpcId: string): string =>
  `event: error\ndata: ${rpcErrorOf(failure, traceId, rpcId)}\n\n`;

/** Headers that a failure's status calls for. */
export function errorHeaders(failure: Failure): Record<string, string> {
  const { status } = describeFailure(failure);
  if (status === 401) {
    const error = failure.type === 'TokenMissing' ? '' : ', error="invalid_token"';
    return { 'www-authenticate': `Bearer realm="gatehouse"${error}` };
  }
  if (failure.type === 'RateLimited') return { 'retry-after': String(failure.retryAfterSeconds) };
  if (failure.type === 'AgentBusy')
    return failure.retryAfter === undefined ? {} : { 'retry-after': failure.retryAfter };
  return status === 429 || status === 503 ? { 'retry-after': '1' } : {};
}
