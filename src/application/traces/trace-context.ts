import { randomFillSync } from 'node:crypto';

/** A request's place in a W3C trace. */
export interface TraceContext {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | null;
  /** What the caller decided. Undefined for a trace that begins here. */
  readonly sampled: boolean | undefined;
}

// Each request for random bytes has a fixed cost that a call would notice, so they are drawn in bulk.
const pool = Buffer.alloc(3072);
let digits = '';
let used = 0;

function randomHex(length: number): string {
  if (used + length > digits.length) [digits, used] = [randomFillSync(pool).toString('hex'), 0];
  used += length;
  return digits.slice(used - length, used);
}

export const newTraceId = (): string => randomHex(32);

const TRACEPARENT = /^00-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]([\da-f])$/;

/** Continues the caller's trace, or starts one if the header is absent or malformed. */
export function continueTrace(traceparent: string | undefined): TraceContext {
  const match = traceparent === undefined ? null : TRACEPARENT.exec(traceparent);
  return {
    traceId: match?.[1] ?? newTraceId(),
    spanId: randomHex(16),
    parentSpanId: match?.[2] ?? null,
    sampled: match ? parseInt(match[3] ?? '', 16) % 2 === 1 : undefined,
  };
}

export const traceparentOf = (traceId: string, spanId = randomHex(16), sampled = true): string =>
  `00-${traceId}-${spanId}-${sampled ? '01' : '00'}`;
