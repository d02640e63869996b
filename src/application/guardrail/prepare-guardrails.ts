import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { isLocal, isRemote } from '../../domain/guardrail/guardrail.js';
import type { Guardrail, LocalGuardrail, RemoteGuardrail, Service } from '../../domain/guardrail/guardrail.js';
import type { Trouble } from '../../domain/guardrail/result.js';
import { compile, type Rule } from '../../domain/guardrail/rules.js';
import type { Secret } from '../../domain/secret.js';
import { openAddress } from '../credentials/new-values.js';
import { newId, type Attempt } from '../effects.js';
import type { SealedValues } from '../history/sealed-values.js';

export type OpenService = { readonly url: URL; readonly key: Secret | undefined } | Trouble;

/** An agent's guardrails, compiled and with their secrets opened. */
export interface PreparedGuardrails {
  readonly id: string;
  readonly local: readonly LocalGuardrail[];
  readonly rules: readonly Rule[];
  readonly remote: readonly RemoteGuardrail<OpenService>[];
}

const LOST: Trouble = { problem: 'its key or URL was sealed under a lost master key, and must be entered again' };

/** A lost secret is one guardrail's trouble, which need not stop calls if that one only logs. */
const openService = (sealed: SealedValues, { address, key }: Service): Attempt<OpenService> =>
  pipe(
    openAddress(sealed, address),
    TE.bindTo('url'),
    TE.bind('key', (): Attempt<Secret | undefined> => (key ? sealed.open(key.value) : TE.right(undefined))),
    TE.orElse((failure): Attempt<OpenService> => (failure.type === 'SecretLost' ? TE.right(LOST) : TE.left(failure))),
  );

export function prepareGuardrails(sealed: SealedValues, guardrails: readonly Guardrail[]): Attempt<PreparedGuardrails> {
  const local = guardrails.filter(isLocal);
  return pipe(
    guardrails.filter(isRemote),
    TE.traverseArray((each) =>
      TE.map((service: OpenService) => ({ ...each, service }))(openService(sealed, each.service)),
    ),
    TE.flatMapTask((remote) => async () => ({ id: newId(), local, rules: await compile(local), remote })),
  );
}
