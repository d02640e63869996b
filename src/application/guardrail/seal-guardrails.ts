import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { mayKnow, type Editor } from '../../domain/credentials/approval.js';
import { invalidInput } from '../../domain/failure.js';
import { isLocal, serviceNamed, URL_FIELD, type Guardrail, type Service } from '../../domain/guardrail/guardrail.js';
import type { ServiceInput } from '../../domain/guardrail/read-guardrails.js';
import type { Address } from '../../domain/network/address.js';
import { problemWithValue } from '../../domain/remote-agent/headers.js';
import { MASK, Secret, type Sealed } from '../../domain/secret.js';
import type { NewValues } from '../credentials/new-values.js';
import { fail, type Attempt } from '../effects.js';
import { refuseOwnAddress } from '../remote-agent/fetch-card.js';
import { readUnmasked } from '../remote-agent/read-changes.js';
import type { Services } from '../services.js';

export type GuardrailNeeds = 'screeningThreads' | 'publicUrl';

export interface Sealing {
  readonly editor: Editor;
  readonly values: NewValues;
  /** The agent's guardrails before this change. */
  readonly stored: readonly Guardrail[];
}

function sealKey(
  field: string,
  given: ServiceInput['apiKey'],
  stored: Service['key'],
  { editor, values }: Sealing,
): Attempt<Service['key']> {
  if (given === null) return TE.right(undefined);
  if (given === MASK && !stored)
    return fail(invalidInput(`${field} needs a value, since there is no stored one to keep`));
  if (given === undefined || given === MASK) return TE.right(stored);
  const problem = problemWithValue(given.trim());
  if (problem) return fail(invalidInput(`${field} ${problem}`));
  return TE.map((value: Sealed) => (value === stored?.value ? stored : { value, setBy: editor.id }))(
    values.secret(new Secret(given.trim()), mayKnow(editor, stored?.setBy) ? stored?.value : undefined),
  );
}

function sealAddress(field: string, text: string, stored: Service | undefined, sealing: Sealing, publicUrl: string) {
  const { editor, values } = sealing;
  return pipe(
    readUnmasked(field, text),
    E.tap((url) => refuseOwnAddress(publicUrl, [url])),
    TE.fromEither,
    TE.flatMap((url) => values.address(url, mayKnow(editor, stored?.addressSetBy) ? stored?.address : null)),
    TE.map((address: Address) =>
      stored && address.url === stored.address.url && address.query === stored.address.query
        ? stored
        : { address, addressSetBy: editor.id },
    ),
  );
}

function vetPatterns(
  { screeningThreads }: Pick<Services, GuardrailNeeds>,
  given: readonly Guardrail<ServiceInput>[],
  editor: Editor,
): Attempt<void> {
  const patterns = given.map((guardrail) => (guardrail.check === 'regex' ? guardrail : undefined));
  if (!patterns.some(Boolean)) return TE.right(undefined);
  return async () => {
    const vetted = await screeningThreads.run('vet', { patterns }, [editor.id]);
    if ('problem' in vetted) return E.left(invalidInput(`the patterns could not be compiled: ${vetted.problem}`));
    const index = vetted.problems.findIndex(Boolean);
    return index < 0
      ? E.right(undefined)
      : E.left(invalidInput(`guardrails[${index}].pattern ${vetted.problems[index] ?? ''}`));
  };
}

/** Checks what only I/O can, and seals the keys and queries of hooks and judges. */
export function sealGuardrails(
  services: Pick<Services, GuardrailNeeds>,
  given: readonly Guardrail<ServiceInput>[],
  sealing: Sealing,
): Attempt<readonly Guardrail[]> {
  const seal = (index: number, guardrail: Guardrail<ServiceInput>): Attempt<Guardrail> => {
    if (isLocal(guardrail)) return TE.right(guardrail);
    const [{ url, apiKey }, stored] = [guardrail.service, serviceNamed(sealing.stored, guardrail.name)];
    const field = `guardrails[${index}]`;
    const place: Attempt<Service> =
      url === stored?.address.url
        ? TE.right(stored)
        : sealAddress(`${field}.${URL_FIELD[guardrail.check]}`, url, stored, sealing, services.publicUrl());
    return pipe(
      place,
      TE.flatMap(({ address, addressSetBy }) =>
        TE.map((key: Service['key']) => ({ ...guardrail, service: { address, addressSetBy, ...(key && { key }) } }))(
          sealKey(`${field}.apiKey`, apiKey, stored?.key, sealing),
        ),
      ),
    );
  };
  return TE.flatMap(vetPatterns(services, given, sealing.editor), () => TE.traverseSeqArrayWithIndex(seal)(given));
}
