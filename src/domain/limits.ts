export interface JsonLimits {
  readonly maxJsonDepth: number;
  readonly maxJsonValues: number;
  /** Of a task, context or JSON-RPC id. */
  readonly maxIdBytes: number;
}

export interface Timeouts {
  readonly connectMs: number;
  readonly firstByteMs: number;
  readonly idleMs: number;
}

export interface Limits extends JsonLimits {
  readonly maxRequestBytes: number;
  readonly requestTimeoutMs: number;
  readonly maxCardBytes: number;
  readonly maxHeaders: number;
  readonly maxHeaderBytes: number;
  readonly maxHeldBytes: number;
  readonly maxOpenCalls: number;
  readonly maxOpenCallsPerIdentity: number;
  /** For agents that set none of their own. */
  readonly timeouts: Timeouts;
}
