export interface JsonLimits {
  readonly maxJsonDepth: number;
  readonly maxJsonValues: number;
  /** Of a task, context or JSON-RPC id. */
  readonly maxIdBytes: number;
}

/** Of a card, a model's answer, or a message beside its data and metadata: what is built from them is gone through whole. */
export const MAX_BUILT_VALUES = 100_000;

export const withValuesUpTo = <Given extends JsonLimits>(most: number, limits: Given): Given => ({
  ...limits,
  maxJsonValues: Math.min(limits.maxJsonValues, most),
});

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
