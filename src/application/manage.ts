import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { authorize } from '../domain/access/authorization.js';
import { struct } from '../domain/codec.js';
import { invalidInput, type Failure } from '../domain/failure.js';
import { folderKeyIn } from '../domain/names.js';
import { withdrawal } from './access/authenticate.js';
import { isAsOf } from './api/as-of.js';
import { decode } from './api/decode.js';
import { describeFailure } from './api/errors.js';
import { ID_PARAMETERS, type Route } from './api/route.js';
import { routes, type Operation } from './api/routes.js';
import { scopeToAudit } from './audit/auditors.js';
import type { Seat } from './call/open-calls.js';
import type { Attempt } from './effects.js';
import { useCases } from './operations.js';
import type { Principal } from './projections/directory.js';
import { findAgent } from './remote-agent/locate.js';
import type { Services } from './services.js';
import { newTrace, noteFailure, notePlace } from './traces/new-trace.js';
import type { TraceContext } from './traces/trace-context.js';
import type { Caller } from './use-case.js';

/** Told how many bytes of a body have come so far, and says if they are too many to hold. */
export type Hold = (bytes: number) => Failure | undefined;

/** A request to the management API, before anything in it is believed. */
export interface ManagementRequest {
  readonly params: Readonly<Record<string, string | undefined>>;
  readonly query: unknown;
  readonly ifMatch: string | undefined;
  /** Called only once the caller is known to be allowed. */
  readonly readBody: (hold: Hold) => Promise<E.Either<Failure, unknown>>;
}

const NOTHING = struct({});

/** Smaller bodies are not counted, so that a full gateway can still have a token revoked. */
const SMALL_BODY_BYTES = 64 * 1024;

/** A large body takes its share of the memory for request bodies, as a call's does. */
async function readCounted({ openCalls }: Services, { actor }: Principal, { readBody }: ManagementRequest) {
  const taken: { seat?: Seat } = {};
  try {
    return await readBody((bytes) => {
      if (bytes <= SMALL_BODY_BYTES) return undefined;
      const seat = taken.seat ?? openCalls.enter(undefined, actor.id);
      return 'type' in seat ? seat : openCalls.hold((taken.seat = seat), bytes);
    });
  } finally {
    if (taken.seat) openCalls.leave(taken.seat);
  }
}

function readIfMatch(header: string | undefined): E.Either<Failure, number | undefined> {
  if (header === undefined || header === '*') return E.right(undefined);
  const revision = /^(?:W\/)?("?)(\d{1,9})\1$/.exec(header)?.[2];
  return revision ? E.right(Number(revision)) : E.left(invalidInput('If-Match must be a revision, such as "3"'));
}

/** Runs one operation: it checks the route's permission, decodes the input, and hands over to the use case. */
export function manage(
  services: Services,
  name: Operation,
  principal: Principal,
  context: TraceContext,
  request: ManagementRequest,
): Attempt<unknown> {
  const route: Route = routes[name];
  const { folderKey, slug = '' } = request.params;
  const scope = folderKey === undefined ? 'tenant' : folderKeyIn(folderKey);
  const looksBack = route.looksBack ?? (route.method === 'GET' && isAsOf(request.query));
  const isStillAllowed = (): E.Either<Failure, void> => {
    const withdrawn = withdrawal(principal);
    if (withdrawn) return E.left(withdrawn);
    const where = looksBack ? scopeToAudit(services.directory, principal, scope) : scope;
    return authorize(principal.tenant.access, principal.actor.id, where, route.needs);
  };
  // A reply is made before the wait for the other nodes, or it could show someone's later change in place of this one.
  const awaitsSpread = route.reply !== undefined && route.conditional === true;
  const caller: Caller = { ...principal, traceId: context.traceId, isStillAllowed, awaitsSpread };
  const spreading = (work: Attempt<unknown>): Attempt<unknown> =>
    awaitsSpread ? () => work().finally(() => services.node.spread()) : work;
  const params = Object.fromEntries(
    Object.entries(request.params).map(([key, value]) => [
      key,
      ID_PARAMETERS.includes(key) ? value?.toLowerCase() : value,
    ]),
  );
  // The route's codecs give the input the type that its use case expects.
  const run = useCases[name](services) as (caller: Caller, input: object) => Attempt<unknown>;

  const traceRefusal = (failure: Failure): Failure => {
    if (route.method === 'GET' || describeFailure(failure).status !== 403) return failure;
    const trace = { ...newTrace('change', principal, context, services.now()), method: name };
    if (scope !== 'tenant')
      notePlace(trace, principal, scope, findAgent(services.journals, principal, { folderKey: scope, slug }));
    noteFailure(trace, failure);
    services.traces.record(trace);
    return failure;
  };

  return pipe(
    TE.fromEither(isStillAllowed()),
    TE.as({ params }),
    TE.bind('query', () => TE.fromEither(decode<unknown>(route.query ?? NOTHING, request.query, 'the query'))),
    TE.bind('ifMatch', () => TE.fromEither(readIfMatch(request.ifMatch))),
    TE.bind('body', () =>
      TE.flatMapEither(
        () => readCounted(services, principal, request),
        (body) => decode<unknown>(route.body ?? NOTHING, body, 'the body'),
      ),
    ),
    TE.tapEither(isStillAllowed),
    TE.flatMap((input) => spreading(run(caller, input))),
    TE.mapLeft(traceRefusal),
  );
}
