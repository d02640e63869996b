import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Failure } from '../../domain/failure.js';
import { folderKeyIn } from '../../domain/names.js';
import { HOP_HEADER, nextHops } from '../../domain/network/hops.js';
import { headerOf } from '../call/headers.js';
import type { Choice } from '../credentials/credential-supply.js';
import type { Trace } from '../ports/trace-store.js';
import type { HeaderMap } from '../ports/upstream.js';
import type { Principal } from '../projections/directory.js';
import { findAgent } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import { newTrace, noteFailure, notePlace } from '../traces/new-trace.js';
import type { TraceContext } from '../traces/trace-context.js';
import { authenticate } from './authenticate.js';
import type { Place } from './signed-tokens.js';

/** A request that has been let in. */
export interface Visit {
  readonly principal: Principal;
  readonly context: TraceContext;
  readonly headers: HeaderMap;
  /** The loop marker for whatever is sent on this request's behalf. */
  readonly hops: string;
  /** For a call that a deployed agent makes as the caller: why it may not go with these credentials. */
  readonly asTool?: (choice: Choice) => Failure | undefined;
}

const LOOP: Failure = { type: 'LoopDetected' };

type Needs = Pick<Services, 'directory' | 'signedTokens' | 'journals' | 'now' | 'keys' | 'traces' | 'node'>;
type Aim = Place & { readonly folderKey?: string; readonly slug?: string };

/**
 * The one door for every request that needs a token. It looks at headers only, so it runs before any body is read.
 * It answers with a promise only on a node that is behind, or for a JWT that has yet to be verified.
 */
export function admit(
  services: Needs,
  kind: Trace['kind'],
  place: Aim,
  headers: HeaderMap,
  context: TraceContext,
): Either<Failure, Visit> | Promise<Either<Failure, Visit>> {
  const catchingUp = services.node.catchingUp();
  return catchingUp
    ? catchingUp.then((failure) => (failure ? left(failure) : identify(services, kind, place, headers, context)))
    : identify(services, kind, place, headers, context);
}

function identify(...[services, kind, place, headers, context]: Parameters<typeof admit>): ReturnType<typeof admit> {
  const principal = authenticate(services, headerOf(headers, 'authorization'), place, context.traceId);
  return principal instanceof Promise
    ? principal.then((verified) => letIn(services, kind, place, headers, context, verified))
    : letIn(services, kind, place, headers, context, principal);
}

function letIn(
  services: Needs,
  kind: Trace['kind'],
  place: Aim,
  headers: HeaderMap,
  context: TraceContext,
  principal: Either<Failure, Principal>,
): Either<Failure, Visit> {
  const hops = nextHops(headerOf(headers, HOP_HEADER), services.keys.installationId);
  if (isLeft(principal)) {
    services.traces.unauthenticated++;
    // A request of our own that has come back carries an agent's credential, which is no token of ours.
    return hops === undefined ? left(LOOP) : principal;
  }
  if (hops !== undefined) return right({ principal: principal.right, context, headers, hops });

  const trace = newTrace(kind, principal.right, context, services.now());
  const ref = { folderKey: folderKeyIn(place.folderKey ?? ''), slug: place.slug ?? '' };
  notePlace(trace, principal.right, ref.folderKey, findAgent(services.journals, principal.right, ref));
  noteFailure(trace, LOOP);
  services.traces.record(trace);
  return left(LOOP);
}
