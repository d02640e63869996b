import type { RemoteGuardrail } from '../../domain/guardrail/guardrail.js';
import { promptFor, violationIn } from '../../domain/guardrail/judging.js';
import type { Report, Trouble } from '../../domain/guardrail/result.js';
import { isObject } from '../../domain/json/parse.js';
import { HOP_HEADER } from '../../domain/network/hops.js';
import type { AskService } from '../ports/screening.js';
import { traceparentOf } from '../traces/trace-context.js';
import type { OpenService } from './prepare-guardrails.js';
import type { Subject } from './screener.js';

/** More would be cut off by many a model's server, which would judge the request without having read it. */
const MAX_JUDGED_BYTES = 128 * 1024;
const MAX_QUOTES = 1000;
const NONSENSE: Trouble = { problem: 'its answer is not of the expected form' };

/** `quotes` are the texts that a redacting hook wants removed. */
export type Opinion = Report & { readonly quotes?: readonly string[] };
type Verdict = Trouble | { readonly found: readonly string[]; readonly quotes?: readonly string[] } | undefined;
type Post = (json: Buffer[], path?: string) => ReturnType<AskService>;
type Of<Check> = Extract<RemoteGuardrail<OpenService>, { check: Check }>;

const isQuote = (value: unknown): value is string => typeof value === 'string' && value !== '';

async function askHook({ name, action }: Of<'hook'>, subject: Subject, excerpt: Buffer, post: Post): Promise<Verdict> {
  const { id, slug } = subject.placed.agent;
  const about = JSON.stringify({ guardrail: name, agent: { id, slug }, method: subject.request.methodName });
  // One object from two, without parsing what may be megabytes.
  const reply = await post([Buffer.from(`${about.slice(0, -1)},`), excerpt.subarray(1)]);
  if ('problem' in reply) return reply;

  const { flagged, remove } = isObject(reply.answer) ? reply.answer : { flagged: undefined, remove: undefined };
  if (typeof flagged !== 'boolean') return NONSENSE;
  if (!flagged) return undefined;
  if (action !== 'redact') return { found: ['flagged'] };
  return Array.isArray(remove) && remove.length > 0 && remove.length <= MAX_QUOTES && remove.every(isQuote)
    ? { found: ['flagged'], quotes: remove }
    : { problem: `it flagged the request, and did not list 1 to ${MAX_QUOTES} texts to remove` };
}

async function askJudge(judge: Of<'judge'>, excerpt: Buffer, post: Post): Promise<Verdict> {
  if (excerpt.length > MAX_JUDGED_BYTES) return { problem: `the text is over its limit of ${MAX_JUDGED_BYTES} bytes` };
  const messages = [
    { role: 'system', content: promptFor(judge) },
    { role: 'user', content: excerpt.toString() },
  ];
  const reply = await post([Buffer.from(JSON.stringify({ model: judge.model, messages }))], '/chat/completions');
  if ('problem' in reply) return reply;
  const isViolation = violationIn(reply.answer);
  if (isViolation === undefined) return NONSENSE;
  return isViolation ? { found: [judge.preset ?? 'policy'] } : undefined;
}

/** Asks a hook or judge about a request's text. Undefined if it has no objection. */
export async function consult(
  ask: AskService,
  guardrail: RemoteGuardrail<OpenService>,
  subject: Subject,
  excerpt: Buffer,
): Promise<Opinion | undefined> {
  const { name, action, service, timeoutMs } = guardrail;
  if ('problem' in service) return { name, action, ...service };

  const post: Post = (json, path) => {
    const url = new URL(service.url);
    if (path) url.pathname = url.pathname.replace(/\/?$/, '') + path;
    const headers = {
      [HOP_HEADER]: subject.hops,
      traceparent: traceparentOf(subject.traceId),
      ...(service.key && { authorization: `Bearer ${service.key.reveal()}` }),
    };
    return ask({ tenant: subject.placed.tenant.path, url, headers, json, timeoutMs, signal: subject.until?.signal });
  };
  const verdict = await (guardrail.check === 'hook'
    ? askHook(guardrail, subject, excerpt, post)
    : askJudge(guardrail, excerpt, post));
  return verdict && { name, action, ...verdict };
}
