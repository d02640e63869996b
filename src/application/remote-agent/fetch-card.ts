import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { AgentCard } from '../../domain/a2a/card.js';
import type { Failure } from '../../domain/failure.js';
import { isUnder } from '../../domain/network/address.js';
import { HOP_HEADER } from '../../domain/network/hops.js';
import { mayUseRelay } from '../../domain/relay/relay.js';
import { inDetail } from '../credentials/in-detail.js';
import { openAddress } from '../credentials/new-values.js';
import { recipientOf, type Recipient } from '../credentials/recipient.js';
import { fail, type Attempt } from '../effects.js';
import type { CardRequest } from '../ports/card-source.js';
import { awaiting } from '../projections/memo.js';
import { timeoutsOf, type Placed } from '../projections/prepared-agents.js';
import type { Services } from '../services.js';
import { traceparentOf } from '../traces/trace-context.js';
import type { Caller } from '../use-case.js';

export type FetchNeeds = 'cardSource' | 'credentials' | 'keys' | 'publicUrl';

export function refuseOwnAddress(publicUrl: string, urls: readonly URL[]): E.Either<Failure, void> {
  const gateway = new URL(publicUrl);
  return urls.some((url) => isUnder(url, gateway)) ? E.left({ type: 'AddressIsGateway' }) : E.right(undefined);
}

/** Authenticates as a call to this recipient would. */
export const fetchCard = (
  { cardSource, credentials, keys, publicUrl }: Pick<Services, FetchNeeds>,
  caller: Caller,
  recipient: Recipient,
  request: Pick<CardRequest, 'url' | 'timeouts'>,
): Attempt<AgentCard> => {
  const own = [HOP_HEADER, keys.installationId, 'traceparent', traceparentOf(caller.traceId)];
  const { tenant, folderKey, relayId } = recipient;
  return pipe(
    TE.fromEither(refuseOwnAddress(publicUrl(), [request.url])),
    TE.flatMapEither(() => credentials.choose(caller, recipient)),
    TE.flatMap((choice) => awaiting(() => credentials.obtain(choice))),
    TE.mapError(inDetail),
    TE.tapEither(() => mayUseRelay(tenant.relays, relayId, folderKey)),
    TE.flatMap(({ headers, token }) => async () => {
      const result = await cardSource.fetch({
        ...request,
        headers: [...headers, ...own],
        tenant: tenant.path,
        relayId,
      });
      if (result.outcome === 'found') return E.right(result.card);
      if (result.failure.type === 'CardFetchFailed' && result.failure.status === 401) token?.wasRejected();
      return E.left(result.failure);
    }),
  );
};

/** The URL is not this request's input, so its refusal is a failed fetch and not a bad request. */
const asFetchFailure = (failure: Failure): Failure =>
  failure.type === 'AddressGuarded' ? { type: 'CardFetchFailed', problem: failure.problem } : failure;

/** The card that a registered agent publishes now. */
export function fetchCardAgain(
  services: Pick<Services, FetchNeeds | 'sealed' | 'limits'>,
  caller: Caller,
  placed: Placed,
): Attempt<AgentCard> {
  const [{ sealed, limits }, { agent }] = [services, placed];
  return pipe(
    agent.cardUrl ? openAddress(sealed, agent.cardUrl) : fail({ type: 'CardHasNoUrl' }),
    TE.flatMap((url) =>
      fetchCard(services, caller, recipientOf(placed, url.origin, sealed), {
        url,
        timeouts: timeoutsOf(agent, limits),
      }),
    ),
    TE.mapError(asFetchFailure),
  );
}
