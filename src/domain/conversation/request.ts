import { flatMap, left, right, type Either } from 'fp-ts/lib/Either.js';
import { readListRequest } from '../a2a/list-request.js';
import type { Ids, Message, TaskState } from '../a2a/model.js';
import { readUserMessage } from '../a2a/read-message.js';
import { field, Problem } from '../a2a/read-part.js';
import { stateNamed } from '../a2a/read-result.js';
import { fitsIdLimit, type RpcRequest } from '../a2a/request-inspector.js';
import type { Version } from '../a2a/version.js';
import { METHODS } from '../a2a/write-wire.js';
import type { Failure } from '../failure.js';
import { isObject, type JsonObject } from '../json/parse.js';
import type { JsonLimits } from '../limits.js';
import type { Sliced } from '../sliced.js';

export interface Send extends Ids {
  readonly verb: 'send' | 'stream';
  readonly message: Message;
  readonly returnsAtOnce: boolean;
  readonly historyLength: number | undefined;
}

export interface List {
  readonly verb: 'list';
  readonly pageSize: number;
  readonly pageToken: string;
  readonly contextId: string | undefined;
  readonly state: TaskState | undefined;
  /** It has the form of a time, and may be none that exists. */
  readonly since: string | undefined;
  readonly historyLength: number | undefined;
}

/** What a caller asks of a deployed agent. */
export type Request =
  | Send
  | List
  | {
      readonly verb: 'get' | 'cancel' | 'subscribe';
      readonly taskId: string;
      readonly historyLength: number | undefined;
    };

/** The reply takes the form that the method's name belongs to. */
export const versionOf = (methodName: string): Version => (methodName.includes('/') ? '0.3' : '1.0');

const TIME = /^\d{4}-.{1,40}(Z|[+-]\d\d:\d\d)$/i;
export const UNREADABLE_TIME: Failure = {
  type: 'InvalidParams',
  problem: 'statusTimestampAfter must be a time with its zone',
};

const invalid = (problem: string) => left<Failure>({ type: 'InvalidParams', problem });

/** Inspection has seen to it that an id is a string of a fit length. An empty one is how 1.0 writes none. */
const idIn = (of: JsonObject, name: string, snakeCase?: string): string | undefined => {
  const id = field(of, name, snakeCase);
  return typeof id === 'string' && id !== '' ? id : undefined;
};

function historyLengthIn(of: JsonObject): Either<Failure, number | undefined> {
  const given = field(of, 'historyLength', 'history_length');
  // Protobuf's JSON allows a number in quotes.
  const length = typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given;
  if (length === undefined || (typeof length === 'number' && Number.isInteger(length) && length >= 0))
    return right(length);
  return invalid('historyLength must be a whole number from 0 up');
}

function* readSend(verb: Send['verb'], params: JsonObject, limits: JsonLimits): Sliced<Either<Failure, Request>> {
  const { message: given } = params;
  if (!isObject(given)) return invalid('params.message must be given');
  const message = yield* readUserMessage(given);
  if (message instanceof Problem) return invalid(message.within('params.message').words);
  if (!fitsIdLimit(message.messageId, limits)) {
    return left({ type: 'TooLarge', what: 'The messageId', limit: limits.maxIdBytes, unit: 'bytes' });
  }
  const [taskId, contextId] = [idIn(given, 'taskId', 'task_id'), idIn(given, 'contextId', 'context_id')];
  const configuration = isObject(params.configuration) ? params.configuration : {};
  const returnsAtOnce =
    configuration.blocking === false || field(configuration, 'returnImmediately', 'return_immediately') === true;
  return flatMap(historyLengthIn(configuration), (historyLength) =>
    right({ verb, message, taskId, contextId, returnsAtOnce, historyLength }),
  );
}

function readList(request: JsonObject, params: JsonObject): Either<Failure, Request> {
  const [status, since] = [field(params, 'status'), field(params, 'statusTimestampAfter', 'status_timestamp_after')];
  const state = stateNamed(status);
  if (!state && status !== undefined && status !== 'TASK_STATE_UNSPECIFIED')
    return invalid('status must be a task state');
  if (since !== undefined && !(typeof since === 'string' && TIME.test(since))) return left(UNREADABLE_TIME);
  const contextId = idIn(params, 'contextId', 'context_id');
  return flatMap(readListRequest(request), ({ pageSize, pageToken }) =>
    flatMap(historyLengthIn(params), (historyLength) =>
      right({ verb: 'list', pageSize, pageToken, contextId, state, since, historyLength }),
    ),
  );
}

const VERBS = new Map<string, Request['verb']>([
  ...Object.values(METHODS).flatMap((methods) =>
    Object.entries(methods).map(([verb, method]) => [method, verb as Request['verb']] as const),
  ),
  ['tasks/resubscribe', 'subscribe'],
  ['SubscribeToTask', 'subscribe'],
  ['ListTasks', 'list'],
]);

function refusalOf({ method, methodName, configuresPush }: RpcRequest): Failure {
  if (!method.inProtocol) return { type: 'MethodNotFound' };
  if (configuresPush) return { type: 'PushNotificationNotSupported' };
  if (versionOf(methodName) === '0.3') return { type: 'ExtendedCardNotConfigured' };
  return { type: 'UnsupportedOperation', problem: 'the agent has no extended card' };
}

/** Reads a body that inspection has passed. */
export function* readRequest(
  inspected: RpcRequest,
  body: unknown,
  limits: JsonLimits,
): Sliced<Either<Failure, Request>> {
  if (!isObject(body) || body.jsonrpc !== '2.0')
    return left({ type: 'InvalidRequest', problem: 'jsonrpc must be "2.0"' });
  const verb = VERBS.get(inspected.methodName);
  if (!verb || inspected.configuresPush) return left(refusalOf(inspected));

  const params = isObject(body.params) ? body.params : {};
  if (verb === 'send' || verb === 'stream') return yield* readSend(verb, params, limits);
  if (verb === 'list') return readList(body, params);
  return flatMap(historyLengthIn(params), (historyLength) =>
    right({ verb, taskId: idIn(params, 'id') ?? '', historyLength }),
  );
}
