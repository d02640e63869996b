import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { AgentCard } from '../../domain/a2a/card.js';
import type { Failure } from '../../domain/failure.js';
import { isUnder } from '../../domain/network/address.js';
import { HOP_HEADER } from '../../domain/network/hops.js';
import type { Attempt } from '../effects.js';
import type { CardRequest } from '../ports/card-source.js';
import type { Services } from '../services.js';
import { traceparentOf } from '../traces/trace-context.js';
import type { Caller } from '../use-case.js';

export type FetchNeeds = 'cardSource' | 'keys' | 'publicUrl';

export function refuseOwnAddress(publicUrl: string, urls: readonly URL[]): E.Either<Failure, void> {
  const gateway = new URL(publicUrl);
  return urls.some((url) => isUnder(url, gateway)) ? E.left({ type: 'AddressIsGateway' }) : E.right(undefined);
}

export const fetchCard = (
  { cardSource, keys, publicUrl }: Pick<Services, FetchNeeds>,
  caller: Caller,
  request: Omit<CardRequest, 'tenant'>,
): Attempt<AgentCard> => {
  const headers = [...request.headers, HOP_HEADER, keys.installationId, 'traceparent', traceparentOf(caller.traceId)];
  return pipe(
    TE.fromEither(refuseOwnAddress(publicUrl(), [request.url])),
    TE.flatMapTask(() => () => cardSource.fetch({ ...request, headers, tenant: caller.tenant.path })),
    TE.flatMapEither((result) => (result.outcome === 'found' ? E.right(result.card) : E.left(result.failure))),
  );
};
