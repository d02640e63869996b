import type { Failure } from '../../domain/failure.js';
import type { HeaderMap } from '../ports/upstream.js';
import { replyWith, type Accept, type BodyReader, type Conduit } from './conduit.js';
import { headerOf, headersForCaller } from './headers.js';
import { isRpcError, readWhole } from './whole-reply.js';

const MAX_ERROR_BYTES = 1024 * 1024;
const RETRY_AFTER = /^[\w ,:]{1,40}$/;

function failureOf(status: number, headers: HeaderMap): Failure {
  if (status === 401 || status === 403 || status === 407) return { type: 'AgentRejectedCredential', status };
  if (status !== 429 && status !== 503) return { type: 'AgentFailed', status };
  return { type: 'AgentBusy', status, retryAfter: RETRY_AFTER.exec(headerOf(headers, 'retry-after') ?? '')?.[0] };
}

/**
 * Decides from a reply's head who reads its body, or that nobody does. An agent's refusal or error page may show its
 * address or echo our credential, so of all failures only a JSON-RPC error is passed on.
 */
export function screenReply(
  conduit: Conduit,
  status: number,
  headers: HeaderMap,
  accept: Accept,
): BodyReader | Failure {
  if (status < 300) {
    const encoding = headerOf(headers, 'content-encoding');
    if (encoding === undefined || /^(identity)?$/i.test(encoding)) return accept(status, headers);
    return { type: 'ReplyUnusable', problem: 'it is compressed, which the gateway did not ask for' };
  }

  const failure = failureOf(status, headers);
  if (status < 400 || status > 599 || failure.type === 'AgentRejectedCredential') return failure;
  return readWhole(conduit, MAX_ERROR_BYTES, failure, (reply, bytes) => {
    if (!isRpcError(reply)) return conduit.fail(failure);
    conduit.note({ isError: true });
    replyWith(conduit, status, headersForCaller(headers), [bytes]);
  });
}
