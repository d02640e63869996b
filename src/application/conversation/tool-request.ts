import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import { isUnderWay } from '../../domain/a2a/model.js';
import { readResult, type Result } from '../../domain/a2a/read-result.js';
import type { Version } from '../../domain/a2a/version.js';
import { ByteQueue, wholeOf } from '../../domain/byte-queue.js';
import type { Failure } from '../../domain/failure.js';
import { parseBytes } from '../../domain/json/build.js';
import { isObject } from '../../domain/json/parse.js';
import type { Limits } from '../../domain/limits.js';
import { stringify } from '../../domain/json/write.js';
import type { Sliced } from '../../domain/sliced.js';
import type { Visit } from '../access/admit.js';
import { RemoteCall } from '../call/remote-call.js';
import { inSlices } from '../in-slices.js';
import type { AgentRef } from '../remote-agent/locate.js';
import { continueTrace, traceparentOf } from '../traces/trace-context.js';
import type { Audience } from './audience.js';

/** The agent's own refusal, in its own words. */
export interface AgentError {
  readonly type: 'AgentError';
  readonly message: string;
}

export type ToolReply = Either<Failure | AgentError, Result>;

export interface ToolTarget extends AgentRef {
  readonly version: Version;
  readonly tenant: string | undefined;
  readonly asTool: NonNullable<Visit['asTool']>;
}

const UNUSABLE: Failure = { type: 'ReplyUnusable', problem: 'it is not an A2A result' };

function* readReply(chunks: readonly Buffer[], limits: Limits): Sliced<ToolReply> {
  const parsed = yield* parseBytes(yield* wholeOf(chunks), limits);
  const { result, error } =
    parsed._tag === 'Right' && isObject(parsed.right) ? parsed.right : { result: null, error: null };
  if (isObject(result)) return right(readResult(result));
  return left(
    isObject(error) && typeof error.message === 'string' ? { type: 'AgentError', message: error.message } : UNUSABLE,
  );
}

/** One request through the whole pipeline of remote calls, as the person in the conversation and under the turn's trace. */
export function requestTool(
  audience: Audience,
  target: ToolTarget,
  request: object,
  signal?: AbortSignal,
): Promise<ToolReply> {
  const { services, visit } = audience;
  const { limits } = services;
  const { traceId, spanId, sampled } = visit.context;
  const context = { ...continueTrace(traceparentOf(traceId, spanId)), sampled };
  const headers = { 'content-type': 'application/json', accept: 'application/json' };

  return new Promise((resolve, reject) => {
    const body = new ByteQueue();
    let reserved = 0;
    const leave = () => call.fail({ type: 'CallerLeft' });
    const settle = (reply: ToolReply) => {
      signal?.removeEventListener('abort', leave);
      // The runtime keeps only a task's last word, and there may be many before it.
      if (isLeft(reply) || isUnderWay(reply.right.state)) audience.reserve(-reserved);
      reserved = 0;
      resolve(reply);
    };
    const take = (bytes: Buffer): boolean => {
      body.push(bytes);
      const limit = limits.maxRequestBytes;
      const refusal =
        body.length > limit
          ? ({ type: 'TooLarge', what: "The tool's reply", limit, unit: 'bytes' } as const)
          : audience.reserve(bytes.length);
      if (!refusal) {
        reserved += bytes.length;
        return true;
      }
      settle(left(refusal));
      queueMicrotask(() => call.fail(refusal));
      return false;
    };
    const call: RemoteCall = new RemoteCall(
      services,
      { ...visit, context, headers, asTool: target.asTool },
      target,
      target.version,
      {
        head: () => undefined,
        chunk: take,
        end(last) {
          if (!last || take(last)) Promise.resolve(inSlices(readReply(body.take(), limits))).then(settle, reject);
          return 0;
        },
        fail: (failure) => settle(left(failure)),
      },
    );
    signal?.addEventListener('abort', leave);
    if (!call.open()) return;
    call.receive(Buffer.from(stringify(request)));
    call.finish();
  });
}
