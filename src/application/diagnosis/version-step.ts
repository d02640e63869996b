import type { Version } from '../../domain/a2a/version.js';
import type { Failure } from '../../domain/failure.js';
import { isObject } from '../../domain/json/parse.js';
import { isRpcError } from '../call/whole-reply.js';
import type { Finding } from '../ports/path-probe.js';
import type { Answer } from './ask-agent.js';

const METHOD_NOT_FOUND = -32601;
const VERSION_NOT_SUPPORTED = -32009;
const INTERNAL_ERROR = -32603;
const REFUSALS = [401, 403, 407];

/** The agent's refusal of the credential, which is that step's failure and not this one's. */
export interface Rejection {
  readonly rejectedWith: number;
}

export const failed = (detail: string, fix: string): Finding => ({ outcome: 'failed', detail, fix });

const SEE_ITS_LOG = "Look in the agent's own log.";
const CORRECT_THE_CARD = 'Have its card list only the versions that it speaks, then refresh it.';

/** The agent's error code; 0 for a result; undefined for what is not JSON-RPC. */
function rpcCodeOf(answer: Answer): number | undefined {
  if ('type' in answer || !answer.body || (answer.status >= 300 && answer.status < 400)) return undefined;
  const { jsonrpc, error, result } = answer.body;
  if (isRpcError(answer.body) && isObject(error)) return Number(error.code);
  return answer.status < 300 && jsonrpc === '2.0' && result !== undefined ? 0 : undefined;
}

const unanswered = ({ type }: Failure): Finding =>
  type === 'AgentTimedOut'
    ? failed('The agent did not answer in time.', `${SEE_ITS_LOG} If it is only slow, raise its timeouts.`)
    : failed(
        'The connection ended without a whole HTTP reply.',
        "Check the endpoint's port, and whether it is http or https.",
      );

function notJsonRpc(status: number): Finding {
  const detail = `The endpoint answered HTTP ${status}, and not in JSON-RPC.`;
  if (status === 429 || status >= 500) return failed(detail, `Try again. ${SEE_ITS_LOG}`);
  const isRedirect = status >= 300 && status < 400;
  const cause = isRedirect ? 'Calls follow no redirect' : "That is probably not the agent's JSON-RPC path";
  return failed(detail, `${cause}. Correct the URL in its card and refresh it, or set endpointUrl.`);
}

/** Whether the endpoint speaks the version that the card lists it for. Of its reply, only numbers are passed on. */
export async function versionStep(
  version: Version,
  ask: (words: Version) => Promise<Answer>,
): Promise<Finding | Rejection> {
  const answer = await ask(version);
  if ('type' in answer) return unanswered(answer);
  if (REFUSALS.includes(answer.status)) return { rejectedWith: answer.status };

  const code = rpcCodeOf(answer);
  if (code === undefined) return notJsonRpc(answer.status);
  if (code === VERSION_NOT_SUPPORTED) return failed(`The endpoint refuses A2A ${version}.`, CORRECT_THE_CARD);
  if (answer.status === 429 || code === INTERNAL_ERROR) {
    const detail = `The endpoint answers in JSON-RPC, but with HTTP ${answer.status} and the error ${code}.`;
    return { outcome: 'warning', detail, fix: SEE_ITS_LOG };
  }
  if (code !== METHOD_NOT_FOUND) return { outcome: 'passed', detail: `The endpoint answers in A2A ${version}.` };

  // Either the card claims the wrong version, or the agent keeps no tasks.
  const other = version === '1.0' ? '0.3' : '1.0';
  const otherCode = rpcCodeOf(await ask(other));
  if (otherCode !== undefined && otherCode !== METHOD_NOT_FOUND && otherCode !== VERSION_NOT_SUPPORTED) {
    return failed(`The card lists the endpoint for A2A ${version}, but it speaks ${other}.`, CORRECT_THE_CARD);
  }
  const detail = `The endpoint answers in JSON-RPC but cannot look up tasks, so A2A ${version} is unconfirmed.`;
  return { outcome: 'warning', detail, fix: 'Send it a message to be sure.' };
}
