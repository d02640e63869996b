import type { Failure, Malformed } from '../../domain/failure.js';
import { ACCESS_ERRORS } from './access-errors.js';
import { CONVERSATION_ERRORS } from './conversation-errors.js';
import { CREDENTIAL_ERRORS } from './credential-errors.js';
import type { ErrorTable, Row } from './error-table.js';
import { GUARDRAIL_ERRORS } from './guardrail-errors.js';
import { RELAY_ERRORS } from './relay-errors.js';

/** JSON-RPC's code for a server's own errors. The protocol assigns none to most of what a gateway refuses. */
const SERVER_ERROR = -32000;

const malformed = ({ isInBand }: Malformed): number => (isInBand ? 200 : 400);

const TABLE: ErrorTable<Failure> = {
  ...ACCESS_ERRORS,
  ...CREDENTIAL_ERRORS,
  ...GUARDRAIL_ERRORS,
  ...CONVERSATION_ERRORS,
  ...RELAY_ERRORS,

  InvalidInput: [400, (f) => `Invalid input: ${f.problem}.`],
  NotFound: [404, (f) => `There is no such ${f.what}.`],
  NameTaken: [409, (f) => `Another ${f.what} already has that name. Choose a different one.`],
  SlugTaken: [409, 'Another agent in the folder already has that slug. Choose a different one.'],
  FolderNotEmpty: [409, 'The folder still holds remote or deployed agents. Remove them first.'],
  StaleRevision: [
    412,
    (f) => `If-Match does not name the current revision, ${f.current}. Read it again, then repeat the change.`,
  ],
  ChangedMeanwhile: [409, 'Someone else made a change while this one was under way. Repeat it.'],

  CardUnusable: [400, (f) => `The card cannot be used: ${f.problem}.`],
  CardFetchFailed: [502, (f) => `The card could not be fetched: ${f.problem}.`],
  CardHasNoUrl: [
    409,
    'The card was pasted, so there is no URL to refresh it from. Paste a new one, or set agentCardUrl.',
  ],
  AddressGuarded: [400, (f) => `The network guard refused the card's URL: ${f.problem}`],
  AddressIsGateway: [
    400,
    "That address is this gateway's own, so calls would loop. Register the agent's real address.",
  ],
  OriginUnconfirmed: [
    409,
    (f) =>
      ('from' in f
        ? `The card sends calls and their credentials to ${f.to.join(', ')} instead of ${f.from.join(', ')}. `
        : `This sends a secret of yours to ${f.to.join(', ')}, which someone else chose as ${f.chosenAs}. `) +
      'If that is right, repeat the request with confirmOrigin.',
  ],

  AgentNotFound: [404, 'The folder has no agent with that slug.'],
  AgentInactive: [400, 'The agent is inactive. An editor can switch it on.'],
  VersionNotSupported: [
    400,
    (f) =>
      `The agent does not offer A2A version ${f.asked}. It offers ${f.offered.join(' and ')}: name one in A2A-Version.`,
    -32009,
  ],
  LoopDetected: [508, 'The x-gatehouse-hop header shows that the request is in a loop, or is malformed.'],
  NotJson: [malformed, (f) => `The body is not JSON: ${f.problem}.`, -32700],
  InvalidRequest: [malformed, (f) => `Invalid request: ${f.problem}.`, -32600],
  InvalidParams: [malformed, (f) => `Invalid params: ${f.problem}.`, -32602],
  MethodNotFound: [
    200,
    "Method not found: it is not part of A2A. An editor can list it in a remote agent's extraMethods.",
    -32601,
  ],
  TaskNotFound: [200, 'Task not found.', -32001],
  ContextTaken: [200, 'That contextId belongs to another caller. Choose another, or leave it out.', -32602],
  PushNotificationNotSupported: [
    200,
    'Push notifications are not supported for this agent. Stream or poll instead.',
    -32003,
  ],
  CallerLeft: [499, 'The caller closed the connection before the reply was complete.'],

  AgentGuarded: [502, "The network guard refused the agent's address. The trace tells the operator how to allow it."],
  AgentUnreachable: [502, 'The agent could not be reached. The trace has the cause.'],
  AgentTimedOut: [504, (f) => `The agent's ${f.phase} timeout ran out. An editor can raise it.`],
  AgentRejectedCredential: [
    502,
    (f) =>
      `The agent answered ${f.status} to the gateway's credential, not to your token. Check your own connection for it, or ask an editor to check the agent's.`,
  ],
  AgentFailed: [502, (f) => `The agent answered HTTP ${f.status} instead of a JSON-RPC reply.`],
  AgentBusy: [(f) => f.status, (f) => `The agent answered HTTP ${f.status}. Try again later.`],
  ReplyBrokeOff: [502, "The agent's reply broke off. It may have acted on the request, which was not sent again."],
  ReplyUnusable: [502, (f) => `The agent's reply cannot be passed on: ${f.problem}.`, -32006],
  ReplyNamesOthersTask: [
    502,
    "The agent's reply names a task or context that belongs to another caller. " +
      'If callers are meant to share them, an editor can set the agent\'s "tasks" to "shared".',
  ],

  TooLarge: [413, (f) => `${f.what} is over the limit of ${f.limit} ${f.unit}.`],
  CallerTooSlow: [408, (f) => `The caller took too long ${f.doing}.`],
  CallerOverQuota: [429, (f) => `You are at the limit of ${f.resource} for one identity. Wait for some to finish.`],
  GatewayFull: [503, (f) => `The gateway is at its limit of ${f.resource}. Try again shortly.`],
  ShuttingDown: [503, 'The gateway is shutting down. Try again shortly.'],
  StoreUnavailable: [503, "The gateway's store is unavailable. Try again shortly; the server's log has the cause."],
  HistoryDamaged: [503, "The stored history failed its integrity check. The server's log says where."],
  InternalError: [500, "The gateway met a fault of its own. The server's log has it, under this trace id.", -32603],
};

export const FAILURE_TYPES = Object.keys(TABLE) as Failure['type'][];

/** The stable code of a failure: `TaskNotFound` is `TASK_NOT_FOUND`. */
export const codeOf = (type: Failure['type']): string => type.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

export interface ErrorDescription {
  readonly status: number;
  readonly code: string;
  readonly rpcCode: number;
  readonly message: string;
}

export function describeFailure(failure: Failure): ErrorDescription {
  const [status, message, rpcCode = SERVER_ERROR] = TABLE[failure.type] as Row<Failure>;
  return {
    status: typeof status === 'number' ? status : status(failure),
    code: codeOf(failure.type),
    rpcCode,
    message: typeof message === 'string' ? message : message(failure),
  };
}

/** What operators may learn of a failure, in a trace or the log. */
export const detailOf = (failure: Failure): string =>
  'detail' in failure ? failure.detail : describeFailure(failure).message;
