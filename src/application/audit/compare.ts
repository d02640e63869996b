import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Deployment } from '../../domain/deployment/deployment.js';
import type { Entry } from '../../domain/register.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import type { Difference } from '../api/history-shapes.js';
import { cardChanges } from '../diagnosis/card-changes.js';
import type { Attempt } from '../effects.js';
import { namesIn } from '../history/entry.js';
import { cardOnRecord } from '../remote-agent/read-agents.js';
import { slicedAttempt } from '../in-slices.js';
import type { Services } from '../services.js';
import type { UseCase } from '../use-case.js';
import { bothSides, comparison } from './comparison.js';
import { differences } from './difference.js';
import { agentNamed, agentOrNone, deploymentOrNone } from './time-travel.js';

const settingsOf = ({ id, revision, createdAt, updatedAt, ...settings }: Entry) => settings;

/** Two cards are compared by what they say, in place of which documents they are. */
function cardDifferences(
  services: Pick<Services, 'prepared'>,
  before?: RemoteAgent,
  after?: RemoteAgent,
): Attempt<{ diff: Difference[]; omittedChanges: number }> {
  if (!before || !after || before.card.document.id === after.card.document.id)
    return TE.right({ diff: [], omittedChanges: 0 });
  return pipe(
    cardOnRecord(services, before),
    TE.flatMap((old) =>
      pipe(
        cardOnRecord(services, after),
        TE.flatMap((card) => slicedAttempt(cardChanges(old, card))),
      ),
    ),
    TE.map(({ changes, omittedChanges }) => ({
      omittedChanges,
      diff: changes
        .filter(({ of }) => of === 'skill' || of === 'field')
        .map(({ of, name, change, before, after }) => ({
          field: `card.${of === 'skill' ? 'skills.' : ''}${name}`,
          ...(change !== 'added' && { before }),
          ...(change !== 'removed' && { after }),
        })),
    })),
  );
}

export const compareAgent: UseCase<'compareAgent', 'archive' | 'agentIndex' | 'prepared'> =
  (services) =>
  ({ tenant }, { params, query }) =>
    pipe(
      agentNamed(services, params, query.to),
      TE.flatMap((id) =>
        bothSides<RemoteAgent>(query, (moment) => agentOrNone(services, params.folderKey, id, moment)),
      ),
      TE.flatMap(([before, after]) =>
        pipe(
          cardDifferences(services, before, after),
          TE.map((card) => {
            const nameOf = namesIn(services.archive, tenant.id);
            const own = differences(before && settingsOf(before), after && settingsOf(after), nameOf);
            const diff = [...own.filter(({ field }) => field !== 'card.document'), ...card.diff];
            return comparison(before, after, diff, card.omittedChanges);
          }),
        ),
      ),
    );

export const compareDeployment: UseCase<'compareDeployment', 'archive'> =
  (services) =>
  ({ tenant }, { params: { folderKey, deploymentId }, query }) =>
    pipe(
      bothSides<Deployment>(query, (moment) => deploymentOrNone(services, folderKey, deploymentId, moment)),
      TE.map(([before, after]) => {
        const nameOf = namesIn(services.archive, tenant.id);
        return comparison(before, after, differences(before && settingsOf(before), after && settingsOf(after), nameOf));
      }),
    );
