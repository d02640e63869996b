import { isLocal, URL_FIELD } from '../../../../domain/guardrail/guardrail.js';
import { readGuardrails, type GuardrailInput } from '../../../../domain/guardrail/read-guardrails.js';
import { problemWithValue } from '../../../../domain/remote-agent/headers.js';
import { MASK } from '../../../../domain/secret.js';
import { checked, Problem, within } from '../problem.js';
import type { AgentDraft } from './agent-card.js';
import type { Shown } from './differences.js';
import { indexBy, keyByName } from './plan.js';
import { originOf, shownUrl } from './secrets.js';

/** With their defaults, so that the file's and the gateway's compare. */
export function shownGuardrails(at: string, given: readonly GuardrailInput[]): Shown {
  const guardrails = checked(at, readGuardrails(given)).map((guardrail): [string, unknown] => {
    const label = `guardrail ${guardrail.name}`;
    if (isLocal(guardrail)) return [label, { ...guardrail, name: undefined }];
    const { service, name, ...plain } = guardrail;
    return [label, { ...plain, url: shownUrl(service.url), apiKey: service.apiKey ? MASK : undefined }];
  });
  return { ...Object.fromEntries(guardrails), guardrails: given.map(({ name }) => name) };
}

/** A guardrail that the file leaves out is removed only by --prune, and only from a list that the file has. */
export async function planGuardrails({ plan, entry, at, what, current, secrets }: AgentDraft) {
  const stored = indexBy(current?.guardrails ?? [], keyByName);
  const guardrails: GuardrailInput[] = [];
  for (const [index, { url, baseUrl, apiKey, ...plain }] of (entry.guardrails ?? []).entries()) {
    const [field, label, before] = [`guardrails[${index}]`, `guardrail ${plain.name}`, stored.get(keyByName(plain))];
    stored.delete(keyByName(plain));
    const was = before?.url ?? before?.baseUrl;
    const addresses = {
      ...(url !== undefined && { url: await secrets.url(`${field}.url`, url, was, `${label}.url`) }),
      ...(baseUrl !== undefined && {
        baseUrl: await secrets.url(`${field}.baseUrl`, baseUrl, was, `${label}.baseUrl`),
      }),
    };
    const isRemote = Object.hasOwn(URL_FIELD, plain.check);
    const key = await secrets.optional(
      `${field}.apiKey`,
      apiKey,
      isRemote && Boolean(before?.apiKey),
      what,
      `${label}.apiKey`,
    );
    const address = addresses.url ?? addresses.baseUrl;
    if (key === MASK && address && was && originOf(address) !== originOf(was)) {
      secrets.mayMove(`${label}.apiKey`, [originOf(address)]);
    }
    const refuse = (option: string, problem: string | undefined) => {
      if (problem) throw new Problem(within(at, `${field}.${option}`), `${field}.${option} ${problem}.`);
    };
    if (key !== null) refuse('apiKey', problemWithValue(key));
    const { pattern, ignoreCase } = plain;
    if (pattern !== undefined && (pattern !== before?.pattern || ignoreCase !== before.ignoreCase)) {
      const { problemWithPattern } = await import('../../../../domain/guardrail/pattern.js');
      refuse('pattern', problemWithPattern({ pattern, ignoreCase }));
    }
    guardrails.push({ ...plain, ...addresses, ...((isRemote || key !== null) && { apiKey: key }) });
  }
  const others = plan.given.prune && entry.guardrails ? [] : [...stored.values()];
  for (const { name } of entry.guardrails ? others : []) plan.leftovers.push(`guardrail ${name} of ${what}`);
  return [...guardrails, ...others];
}
