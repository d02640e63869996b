import { getOrElseW } from 'fp-ts/lib/Either.js';
import type { Version } from '../../domain/a2a/version.js';
import { ByteQueue } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import { isObject, parseJson, type JsonObject } from '../../domain/json/parse.js';
import { headersForAgent } from '../call/headers.js';
import type { Credential } from '../credentials/credential-supply.js';
import { newId } from '../effects.js';
import type { Route } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { continueTrace, traceparentOf } from '../traces/trace-context.js';
import type { Caller } from '../use-case.js';

export type AskNeeds = 'upstream' | 'keys' | 'limits';

/** For each step of a test: somebody is waiting for the answer. */
export const MAX_STEP_MS = 30_000;
const MAX_REPLY_BYTES = 64 * 1024;
const GET_TASK = { '1.0': 'GetTask', '0.3': 'tasks/get' };

/** `body` is undefined unless it is a small JSON object. */
export type Answer = { readonly status: number; readonly body: JsonObject | undefined } | Failure;

/** Asks for a task that cannot exist, in the words of one version. That runs nothing, and reads nobody's data. */
export function askForNoTask(
  { upstream, keys, limits }: Pick<Services, AskNeeds>,
  caller: Caller,
  route: Route,
  credential: Credential,
  words: Version,
): Promise<Answer> {
  const context = continueTrace(traceparentOf(caller.traceId));
  const visit = { principal: caller, context, headers: { accept: 'application/json' }, hops: keys.installationId };
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: GET_TASK[words], params: { id: newId() } });

  return new Promise((resolve) => {
    const received = new ByteQueue();
    let status = 0;
    const finish = (answer: Answer) => {
      clearTimeout(deadline);
      exchange.abort();
      resolve(answer);
    };
    const deadline = setTimeout(
      () => finish({ type: 'AgentTimedOut', phase: status === 0 ? 'first byte' : 'idle' }),
      MAX_STEP_MS,
    );
    const exchange = upstream.send(route, headersForAgent(visit, route, credential), [Buffer.from(request)], {
      head: (given) => (status = given),
      chunk(bytes) {
        received.push(bytes);
        if (received.length > MAX_REPLY_BYTES) finish({ status, body: undefined });
      },
      end() {
        const body = getOrElseW(() => undefined)(parseJson(Buffer.concat(received.take()).toString(), limits));
        finish({ status, body: isObject(body) ? body : undefined });
      },
      // An exchange may fail before `send` has returned it.
      fail: (failure) => queueMicrotask(() => finish(failure)),
    });
  });
}
