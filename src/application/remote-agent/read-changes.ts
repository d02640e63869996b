import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import type * as t from 'io-ts';
import { parseCard, type AgentCard } from '../../domain/a2a/card.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { Guardrail } from '../../domain/guardrail/guardrail.js';
import { readGuardrails, type ServiceInput } from '../../domain/guardrail/read-guardrails.js';
import type { Limits } from '../../domain/limits.js';
import { readUrl, type Address } from '../../domain/network/address.js';
import type { AgentEdit } from '../../domain/remote-agent/decisions.js';
import { readHeaders, type HeaderInput } from '../../domain/remote-agent/headers.js';
import { tidyRateLimits } from '../../domain/remote-agent/rate-limits.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { MASK, type Secret } from '../../domain/secret.js';
import type { AgentChanges } from '../api/agent-routes.js';

/** A request to register or edit, checked but not yet sealed. Undefined means unchanged. */
export interface Changes {
  readonly settings: Omit<AgentEdit, 'card' | 'cardUrl' | 'endpointUrl' | 'headers' | 'guardrails'>;
  readonly pasted: AgentCard | undefined;
  readonly cardUrl: URL | undefined;
  readonly endpointUrl: URL | null | undefined;
  readonly headers: readonly HeaderInput<Secret>[] | undefined;
  readonly guardrails: readonly Guardrail<ServiceInput>[] | undefined;
}

const unchanged: E.Either<Failure, undefined> = E.right(undefined);

const isMasked = (url: URL): boolean => url.search.includes(MASK);
const masksValue = (field: string) => invalidInput(`${field} has a masked query value; give the value again`);

/** A card that was copied from a reply has lost its endpoint's query values. */
const readPasted = (text: string, limits: Limits) =>
  pipe(
    parseCard(text, limits),
    E.filterOrElse(
      ({ endpoints }) => !endpoints.some(({ url }) => isMasked(url)),
      () => masksValue('the endpoint in agentCardJson'),
    ),
  );

/** A mask in a new URL stands for nothing. */
export const readUnmasked = (field: string, text: string): E.Either<Failure, URL> =>
  pipe(
    readUrl(field, text),
    E.filterOrElse(
      (url) => !isMasked(url),
      () => masksValue(field),
    ),
  );

/** A URL sent back as it was shown keeps the stored one. */
export const readAddress = (field: string, text: string | undefined, stored: Address | null | undefined) =>
  text === undefined || text === stored?.url ? unchanged : readUnmasked(field, text);

export function readChanges(
  body: t.TypeOf<typeof AgentChanges>,
  agent: RemoteAgent | undefined,
  limits: Limits,
): E.Either<Failure, Changes> {
  const { agentCardUrl, agentCardJson: json, endpointUrl, headers, guardrails, confirmOrigin, ...settings } = body;
  const limited = Object.entries(settings.rateLimits ?? {});
  const [idle] = limited.find(([, limit]) => limit.periodSeconds && !limit.requests) ?? [];
  if (idle) return E.left(invalidInput(`rateLimits.${idle} has periodSeconds, and so needs requests`));

  const text = typeof json === 'object' ? JSON.stringify(json) : json;
  return pipe(
    E.right({
      settings: {
        ...settings,
        // In one order, so that the same settings compare as the same.
        ...(settings.timeouts && { timeouts: Object.fromEntries(Object.entries(settings.timeouts).sort()) }),
        ...(settings.extraMethods && { extraMethods: [...new Set(settings.extraMethods)].sort() }),
        ...(settings.rateLimits && { rateLimits: tidyRateLimits(settings.rateLimits) }),
      },
    }),
    E.bind('headers', (): E.Either<Failure, Changes['headers']> =>
      headers ? readHeaders(headers, limits) : unchanged,
    ),
    E.bind('guardrails', (): E.Either<Failure, Changes['guardrails']> =>
      guardrails ? readGuardrails(guardrails) : unchanged,
    ),
    E.bind('pasted', (): E.Either<Failure, Changes['pasted']> =>
      text === undefined ? unchanged : readPasted(text, limits),
    ),
    // Beside a pasted card, a URL is neither fetched nor kept.
    E.bind('cardUrl', ({ pasted }): E.Either<Failure, Changes['cardUrl']> =>
      pasted ? unchanged : readAddress('agentCardUrl', agentCardUrl, agent?.cardUrl),
    ),
    E.bind('endpointUrl', (): E.Either<Failure, Changes['endpointUrl']> =>
      endpointUrl === null ? E.right(null) : readAddress('endpointUrl', endpointUrl, agent?.endpointUrl),
    ),
  );
}
