import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../../domain/failure.js';
import { describeFailure } from '../api/errors.js';
import type { Finding } from '../ports/path-probe.js';
import type { Placed } from '../projections/prepared-agents.js';
import { fetchCardAgain, type FetchNeeds } from '../remote-agent/fetch-card.js';
import { slicedAttempt } from '../in-slices.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';
import { cardChanges } from './card-changes.js';
import { failed } from './version-step.js';

export type CardNeeds = FetchNeeds | 'sealed' | 'limits' | 'prepared';

function unfetched(failure: Failure): Finding {
  const isRefused = failure.type === 'CardFetchFailed' && (failure.status === 401 || failure.status === 403);
  const fix = isRefused
    ? 'Give the agent a credential that may read its card, with headers or a connection.'
    : 'Have the agent publish a usable card there, or correct agentCardUrl.';
  return failed(describeFailure(failure).message, `${fix} Calls use the stored card meanwhile.`);
}

export const cardStep = (services: Pick<Services, CardNeeds>, caller: Caller, placed: Placed): Promise<Finding> =>
  pipe(
    fetchCardAgain(services, caller, placed),
    TE.bindTo('fetched'),
    TE.bind('stored', () => services.prepared.published(placed.agent)),
    TE.flatMap(({ stored, fetched }) => slicedAttempt(cardChanges(stored, fetched))),
    TE.match(unfetched, ({ changes }): Finding => {
      if (changes.length === 0) return { outcome: 'passed', detail: 'The published card is the stored one.' };
      return {
        outcome: 'warning',
        detail: 'The published card differs from the stored one, which calls use.',
        fix: `See how with "gatehouse agent refresh ${placed.agent.slug} --dry-run", then refresh it.`,
      };
    }),
  )();
