import { LRUCache } from 'lru-cache';
import type { Method } from '../../domain/a2a/methods.js';
import { MAX_FINDINGS, Meter } from '../../domain/guardrail/finder.js';
import type { LocalGuardrail } from '../../domain/guardrail/guardrail.js';
import type { Pattern } from '../../domain/guardrail/pattern.js';
import { compile, type Rule } from '../../domain/guardrail/rules.js';
import { screen, type Brief } from '../../domain/guardrail/screen.js';

interface ScreeningJob extends Brief {
  /** Stands for these guardrails, so that a thread compiles them once. */
  readonly id: string;
  readonly guardrails: readonly LocalGuardrail[];
  readonly body: Uint8Array;
  readonly spans: Float64Array;
  readonly method: Method;
}

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

const compiled = new LRUCache<string, Rule[]>({ max: 100 });

/** What a screening thread can be asked to do. Inputs and outputs are plain data. */
export const JOBS = {
  async screen({ id, guardrails, body, spans, method, ...brief }: ScreeningJob) {
    const rules = compiled.get(id) ?? (await compile(guardrails));
    compiled.set(id, rules);
    const meter = new Meter(Infinity);
    const screening = screen(rules, { body: bufferOf(body), spans, method }, brief, meter);
    return meter.isSpent ? { problem: `the request has over ${MAX_FINDINGS} matches` } : screening;
  },

  /** Compiling is itself the slow part of some patterns. */
  async vet({ patterns }: { readonly patterns: readonly (Pattern | undefined)[] }) {
    const { problemWithPattern } = await import('../../domain/guardrail/pattern.js');
    return { problems: patterns.map((pattern) => pattern && problemWithPattern(pattern)) };
  },
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
