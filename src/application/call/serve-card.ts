import { flatMap, isLeft, left, type Either } from 'fp-ts/lib/Either.js';
import { chooseVersion } from '../../domain/a2a/version.js';
import type { Failure } from '../../domain/failure.js';
import type { Visit } from '../access/admit.js';
import type { CardBytes } from '../projections/prepared-agents.js';
import { findAgent, type AgentRef } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import { newTrace, noteFailure, notePlace } from '../traces/new-trace.js';
import { reach } from './reachable.js';

type Outcome = Either<Failure, CardBytes>;

/** A card takes access to the folder and nothing more. Reading one is not a call, so only a refusal is traced. */
export function serveCard(
  { journals, prepared, traces, now }: Pick<Services, 'journals' | 'prepared' | 'traces' | 'now'>,
  { principal, context }: Visit,
  ref: AgentRef,
  version: string | undefined,
): Outcome | Promise<Outcome> {
  const placed = findAgent(journals, principal, ref);
  const choose = (cards: Either<Failure, readonly CardBytes[]>): Outcome => {
    const card = flatMap(cards, (offers) => chooseVersion(offers, version));
    if (!isLeft(card)) return card;

    const offered = placed?.agent.card.endpoints.map((endpoint) => endpoint.version) ?? [];
    const failure = card.left.type === 'VersionNotSupported' ? { ...card.left, offered } : card.left;
    const trace = newTrace('card', principal, context, now());
    notePlace(trace, principal, ref.folderKey, placed);
    noteFailure(trace, failure);
    traces.record(trace);
    return left(failure);
  };

  const reached = reach(principal, ref.folderKey, placed, 'card');
  const cards = isLeft(reached) ? reached : prepared.cards.get(reached.right);
  return cards instanceof Promise ? cards.then(choose) : choose(cards);
}
