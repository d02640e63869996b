import type { AccessFailure, AccessThing } from './access/failures.js';
import type { ConversationFailure } from './conversation/failures.js';
import type { CredentialFailure, CredentialThing } from './credentials/failures.js';
import type { GuardrailFailure } from './guardrail/failures.js';
import type { RelayDialFailure, RelayFailure } from './relay/failures.js';

/** Why a URL could not be reached. `detail` may name the host, so it is for traces and editors, never for callers. */
export type DialFailure =
  | RelayDialFailure
  | { readonly type: 'AgentGuarded'; readonly detail: string }
  | { readonly type: 'AgentUnreachable'; readonly detail: string }
  | { readonly type: 'AgentTimedOut'; readonly phase: 'connect' | 'first byte' | 'idle' };

/** Why an origin needs confirming: a card moves calls there, or someone else chose it for a secret that is being given. */
export type Doubt =
  { readonly from: readonly string[] } | { readonly chosenAs: "the card's address" | 'the token URL' };

/** `isInBand` is set where the gateway is the agent, which answers such a request as JSON-RPC does: with HTTP 200. */
export interface Malformed {
  readonly problem: string;
  readonly isInBand?: true;
}

type Resource = 'open calls' | 'request bytes' | 'exports';

type Thing = 'organization' | 'tenant' | 'deployment' | 'relay' | AccessThing | CredentialThing;

/** Every expected failure. Only bugs throw. */
export type Failure =
  | AccessFailure
  | CredentialFailure
  | GuardrailFailure
  | ConversationFailure
  | RelayFailure
  // Changes
  | { readonly type: 'InvalidInput'; readonly problem: string }
  | {
      readonly type: 'NotFound';
      readonly what: 'route' | 'revision' | 'subject' | 'trace' | 'conversation' | Thing;
    }
  | { readonly type: 'NameTaken'; readonly what: 'agent' | Thing }
  | { readonly type: 'SlugTaken' }
  | { readonly type: 'FolderNotEmpty' }
  | { readonly type: 'StaleRevision'; readonly current: number }
  | { readonly type: 'ChangedMeanwhile' }
  // Cards
  | { readonly type: 'CardUnusable'; readonly problem: string }
  | { readonly type: 'CardFetchFailed'; readonly problem: string; readonly status?: number }
  | { readonly type: 'CardHasNoUrl' }
  | { readonly type: 'AddressGuarded'; readonly problem: string }
  | { readonly type: 'AddressIsGateway' }
  | ({ readonly type: 'OriginUnconfirmed'; readonly to: readonly string[] } & Doubt)
  // Calls
  | { readonly type: 'AgentNotFound' }
  | { readonly type: 'AgentInactive' }
  | { readonly type: 'VersionNotSupported'; readonly asked: string; readonly offered: readonly string[] }
  | { readonly type: 'LoopDetected' }
  | ({ readonly type: 'NotJson' } & Malformed)
  | ({ readonly type: 'InvalidRequest' } & Malformed)
  | ({ readonly type: 'InvalidParams' } & Malformed)
  | { readonly type: 'MethodNotFound' }
  | { readonly type: 'TaskNotFound' }
  | { readonly type: 'ContextTaken' }
  | { readonly type: 'PushNotificationNotSupported' }
  | { readonly type: 'CallerLeft' }
  // The agent's side of a call
  | DialFailure
  | { readonly type: 'AgentRejectedCredential'; readonly status: number }
  | { readonly type: 'AgentFailed'; readonly status: number }
  | { readonly type: 'AgentBusy'; readonly status: 429 | 503; readonly retryAfter: string | undefined }
  | { readonly type: 'ReplyBrokeOff'; readonly detail: string }
  | { readonly type: 'ReplyUnusable'; readonly problem: string }
  | { readonly type: 'ReplyNamesOthersTask' }
  // Capacity
  | { readonly type: 'TooLarge'; readonly what: string; readonly limit: number; readonly unit: string }
  | { readonly type: 'CallerTooSlow'; readonly doing: 'sending the request' | 'reading the reply' }
  | { readonly type: 'CallerOverQuota'; readonly resource: Resource }
  | { readonly type: 'GatewayFull'; readonly resource: Resource }
  | { readonly type: 'ShuttingDown' }
  | { readonly type: 'StoreUnavailable'; readonly detail: string }
  | { readonly type: 'HistoryDamaged'; readonly detail: string }
  | { readonly type: 'InternalError' };

export const invalidInput = (problem: string): Failure => ({ type: 'InvalidInput', problem });
