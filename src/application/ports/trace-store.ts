import type { Page, PageRequest } from '../../domain/catalog.js';
import type { GuardrailResult } from '../../domain/guardrail/result.js';
import type { AgentId, DeploymentId, FolderKey, IdentityId, TenantId, TokenId } from '../../domain/names.js';

/** An `inbound` request is one to a deployed agent, and a `tool` call is one that such an agent made in a turn. */
export type TraceKind = 'call' | 'card' | 'change' | 'inbound' | 'tool';

/** What happened to one call, or to one refused change. It never holds message text. */
export interface Trace {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | null;
  /** When the request arrived, in milliseconds since 1970. */
  readonly at: number;
  readonly kind: TraceKind;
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

/** Whose traces are meant. */
export interface TraceScope {
  readonly tenantId: TenantId;
  /** Only traces in these folders; all of the tenant's if undefined. */
  readonly folderKeys?: readonly FolderKey[] | undefined;
  readonly agentId?: AgentId | DeploymentId | undefined;
}

export interface TraceQuery extends TraceScope, PageRequest {
  readonly callerId?: IdentityId | undefined;
  readonly traceId?: string | undefined;
  readonly taskId?: string | undefined;
  readonly contextId?: string | undefined;
  readonly kind?: TraceKind | undefined;
  readonly method?: string | undefined;
  readonly outcome?: string | undefined;
  /** Whether the outcome is other than `OK`. */
  readonly failed?: boolean | undefined;
  /** The name of one that fired or could not run. */
  readonly guardrail?: string | undefined;
  readonly from?: number | undefined;
  /** Exclusive. */
  readonly to?: number | undefined;
}

export const MINUTE_MS = 60_000;

export interface StatisticsQuery extends TraceScope {
  /** On a whole minute. */
  readonly from: number;
  /** On a whole minute, and exclusive. */
  readonly to: number;
  /** An entry for each agent, the busiest first; or for each period of so many minutes since 1970, the oldest first. */
  readonly per: 'agent' | number;
  readonly offset: number;
  readonly limit: number;
}

/** Of the calls, tool calls and inbound requests that were aimed at an agent. */
export interface Statistics {
  /** The agent, or the start of the period. */
  readonly of: { readonly agentId: string; readonly folderKey: FolderKey } | { readonly from: number };
  readonly calls: number;
  readonly failures: number;
  /** To within 5%, of the calls that succeeded or were sent on. Null if there were none. */
  readonly p50Micros: number | null;
  readonly p95Micros: number | null;
  readonly p99Micros: number | null;
}

export interface TraceStore {
  /** Resolves once the traces are stored, and rejects if they were not, as when the disk is nearly full. */
  append(traces: readonly Trace[]): Promise<void>;

  /** For a store that gathers several appends into one write: stop waiting for more. */
  flush?(): void;

  /**
   * Last stored first. Undefined for a cursor that the store never gave out. A page may end early, with a cursor, where
   * going on would take long.
   */
  list(query: TraceQuery): Promise<Page<Trace> | undefined>;

  /** Covers every trace whose append has resolved. Agents and periods without calls get no entry. */
  statistics(query: StatisticsQuery): Promise<Statistics[]>;
}

/** From the end of the request to the end of the reply. */
export const microsOf = ({ gatewayMicros, upstreamMicros }: Trace): number => gatewayMicros + (upstreamMicros ?? 0);
