import type { Page, PageRequest } from '../../domain/catalog.js';
import type { GuardrailResult } from '../../domain/guardrail/result.js';
import type { AgentId, DeploymentId, FolderKey, IdentityId, TenantId, TokenId } from '../../domain/names.js';

/** What happened to one call, or to one refused change. It never holds message text. */
export interface Trace {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | null;
  /** When the request arrived, in milliseconds since 1970. */
  readonly at: number;
  /** An `inbound` request is one to a deployed agent, and a `tool` call is one that such an agent made in a turn. */
  readonly kind: 'call' | 'card' | 'change' | 'inbound' | 'tool';
  readonly tenantId: TenantId;
  readonly folderKey: FolderKey | null;
  readonly agentId: AgentId | DeploymentId | null;
  readonly agentRevision: number | null;
  readonly callerId: IdentityId;
  readonly tokenId: TokenId;
  readonly tokenIssuedBy: IdentityId | null;
  readonly method: string | null;
  readonly version: string | null;
  readonly taskId: string | null;
  readonly contextId: string | null;
  readonly status: number;
  /** `OK`, `AGENT_ERROR`, or one of the gateway's error codes. */
  readonly outcome: string;
  /** May name an upstream host. */
  readonly detail: string | null;
  readonly gatewayMicros: number;
  readonly upstreamMicros: number | null;
  readonly requestBytes: number;
  readonly replyBytes: number;
  /** Null if nothing was sent. */
  readonly credential: 'own-connection' | 'default-connection' | 'assets' | 'headers' | 'none' | null;
  /** Those that fired or could not run. Null if the request was not screened. */
  readonly guardrails: readonly GuardrailResult[] | null;
}

export interface TraceQuery extends PageRequest {
  readonly tenantId: TenantId;
  /** Only traces in these folders; all of the tenant's if undefined. */
  readonly folderKeys?: readonly FolderKey[] | undefined;
  readonly agentId?: AgentId | undefined;
  readonly callerId?: IdentityId | undefined;
  readonly traceId?: string | undefined;
  readonly from?: number | undefined;
  /** Exclusive. */
  readonly to?: number | undefined;
}

export interface TraceStore {
  /** Resolves once the traces are stored, and rejects if they were not, as when the disk is nearly full. */
  append(traces: readonly Trace[]): Promise<void>;

  /** For a store that gathers several appends into one write: stop waiting for more. */
  flush?(): void;

  /** Last stored first. Undefined for a cursor that the store never gave out. */
  list(query: TraceQuery): Promise<Page<Trace> | undefined>;
}
