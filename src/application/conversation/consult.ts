import { isLeft, left } from 'fp-ts/lib/Either.js';
import { hasFailed, isUnderWay, isWaiting, textPart, type Ids, type Part } from '../../domain/a2a/model.js';
import type { Result } from '../../domain/a2a/read-result.js';
import { rpcRequest, WRITERS, type Verb } from '../../domain/a2a/write-wire.js';
import type { Failure } from '../../domain/failure.js';
import { describeFailure } from '../api/errors.js';
import { newId } from '../effects.js';
import type { ToolResult } from '../ports/agent-runtime.js';
import type { Audience } from './audience.js';
import { requestTool, type AgentError, type ToolTarget } from './tool-request.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;

export const failed = (why: string): ToolResult => ({ outcome: 'failed', parts: [textPart(why)] });

const wordsOf = (failure: Failure | AgentError): string =>
  failure.type === 'AgentError'
    ? `The agent answered with an error: ${failure.message}`
    : describeFailure(failure).message;

/** How many looks in a row may fail before the task is given up. */
const MAX_FAILED_LOOKS = 5;

function resultOf({ state, artifacts, message }: Result): ToolResult {
  const parts = [...artifacts, ...(message ? [message] : [])].flatMap((passage) => passage.parts);
  if (hasFailed(state) || state === 'unknown')
    return { outcome: 'failed', parts: [textPart(`The agent's task ended as ${state ?? ''}.`), ...parts] };
  return { outcome: isWaiting(state) ? 'input-required' : 'completed', parts };
}

const pause = (milliseconds: number, signal: AbortSignal) =>
  new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal.addEventListener('abort', wake);
  });

export interface Consultation {
  readonly audience: Audience;
  readonly target: ToolTarget;
  readonly signal: AbortSignal;
  /** Where the conversation stood with this agent, and where to note that it has moved on. */
  readonly thread: Ids;
  readonly moveTo: (thread: Ids) => void;
}

/** Sends one message to a tool, and waits until its task rests. A task that is given up, or outlasts the turn, is canceled. */
export async function consult(
  { audience, target, signal, thread, moveTo }: Consultation,
  parts: readonly Part[],
): Promise<ToolResult> {
  const ask = (verb: Verb, params: object, until?: AbortSignal) =>
    requestTool(audience, target, rpcRequest(target, verb, params), until);
  const sent = await ask(
    'send',
    WRITERS[target.version].send({ messageId: newId(), role: 'user', parts }, thread),
    signal,
  );
  if (isLeft(sent)) {
    // The agent has forgotten the task, or closed it, so the next call starts another.
    if (sent.left.type === 'AgentError' || sent.left.type === 'TaskNotFound') moveTo({ contextId: thread.contextId });
    return failed(wordsOf(sent.left));
  }

  let result = sent.right;
  const { taskId: id, contextId = thread.contextId } = result;
  moveTo({ contextId });
  for (let wait = FIRST_PAUSE_MS, failures = 0; isUnderWay(result.state); wait = Math.min(wait * 2, LONGEST_PAUSE_MS)) {
    if (id === undefined) return failed('The agent began a task and did not name it.');
    if (!signal.aborted) await pause(wait, signal);
    const looked = signal.aborted ? left<Failure>({ type: 'CallerLeft' }) : await ask('get', { id }, signal);
    if (!isLeft(looked)) [result, failures] = [looked.right, 0];
    else if (signal.aborted || (looked.left.type !== 'RateLimited' && ++failures >= MAX_FAILED_LOOKS)) {
      void ask('cancel', { id });
      return failed(wordsOf(looked.left));
    }
  }
  if (isWaiting(result.state)) moveTo({ contextId, taskId: id });
  return resultOf(result);
}
