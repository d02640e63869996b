import { isRight } from 'fp-ts/lib/Either.js';
import { hidesNothing, readReferences, type References } from '../../../../domain/credentials/references.js';
import { headerNamed } from '../../../../domain/remote-agent/headers.js';
import { MASK } from '../../../../domain/secret.js';
import { Problem, within } from '../problem.js';
import type { AgentDraft } from './agent-card.js';

export interface PlannedHeader {
  readonly name: string;
  readonly value: string;
  /** As the gateway will show it. */
  readonly shown: string;
}

const HOLDS_A_CREDENTIAL = /auth|key|token|secret|password|cookie|credential/i;

function referencesIn(value: string): References | undefined {
  const read = readReferences(value.trim());
  return isRight(read) ? read.right : undefined;
}

export const assetsIn = (headers: readonly { readonly value: string }[] = []): string[] =>
  headers.flatMap(({ value }) => referencesIn(value)?.assets ?? []);

/** A header that the file leaves out is removed only by --prune, and only from a list that the file has. */
export async function planHeaders({ plan, entry, at, what, current, secrets }: AgentDraft): Promise<PlannedHeader[]> {
  const stored = current?.headers ?? [];
  const headers: PlannedHeader[] = [];
  for (const [index, header] of (entry.headers ?? []).entries()) {
    const [name, field] = [header.name.trim(), `headers[${index}].value`];
    const before = headerNamed(stored, name)?.value;
    let value = header.value;
    if (typeof value !== 'string' || !hidesNothing(referencesIn(value))) {
      if (typeof value === 'string' && HOLDS_A_CREDENTIAL.test(name) && isRight(readReferences(value))) {
        const cure = "Write {env: NAME}, {file: PATH} or '%ASSETS/Name%'.";
        throw new Problem(within(at, field), `${field} looks like a secret, which has no place in the file. ${cure}`);
      }
      if (typeof value === 'string' && /\$\{|\{\{/.test(value)) {
        throw new Problem(
          within(at, field),
          `${field} looks like a template, and none is filled in. Write {env: NAME}.`,
        );
      }
      value = await secrets.read(field, value, before !== undefined, `header ${name}`);
    }
    headers.push({ name, value, shown: (value === MASK ? before : referencesIn(value)?.shown) ?? MASK });
  }
  for (const { name, value: shown } of plan.given.prune && entry.headers ? [] : stored) {
    if (headerNamed(headers, name)) continue;
    if (entry.headers) plan.leftovers.push(`header ${name} of ${what}`);
    headers.push({ name, value: secrets.keep(`header ${name}`), shown });
  }
  return headers;
}
