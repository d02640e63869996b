import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Confirmation } from '../../domain/credentials/confirmation.js';
import type { Failure } from '../../domain/failure.js';
import { refreshCard } from '../../domain/remote-agent/decisions.js';
import { onAgent, type FolderAgents, type FolderEvent } from '../../domain/remote-agent/folder-agents.js';
import { attachmentsOf } from '../../domain/remote-agent/user-connections.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import type { Drift } from '../api/diagnosis-routes.js';
import { describeFailure } from '../api/errors.js';
import { editorOf } from '../credentials/editor.js';
import { cardChanges } from '../diagnosis/card-changes.js';
import { slicedAttempt } from '../in-slices.js';
import type { UseCase } from '../use-case.js';
import { AgentValues } from './agent-values.js';
import { fetchCardAgain, refuseOwnAddress } from './fetch-card.js';
import { locate } from './locate.js';
import type { EditNeeds } from './prepare-edit.js';
import { agentView, type ViewNeeds } from './views.js';

type Verdict = E.Either<Failure, readonly FolderEvent[]>;

/** These are about the request, and say nothing of the card. */
const isOutOfDate = ({ type }: Failure) => ['StaleRevision', 'ChangedMeanwhile', 'AgentNotFound'].includes(type);

/** What would become of the refresh as it was asked for, and of one that confirmed whatever it must. */
function foresee(asked: Verdict, confirmed: Verdict): E.Either<Failure, Omit<Drift, 'changes' | 'omittedChanges'>> {
  if (E.isLeft(asked) && isOutOfDate(asked.left)) return asked;
  const refusal = E.isLeft(confirmed) ? describeFailure(confirmed.left) : undefined;
  const events = E.isRight(confirmed) ? confirmed.right : [];
  return E.right({
    originsToConfirm: E.isLeft(asked) && asked.left.type === 'OriginUnconfirmed' ? asked.left.to : [],
    refusal: refusal ? { code: refusal.code, message: refusal.message } : null,
    detachedConnections: events.filter(({ type }) => type === 'UserConnectionDetached').length,
  });
}

export const refreshAgent: UseCase<'refreshAgent', EditNeeds | ViewNeeds> =
  (services) =>
  (caller, { params, body, ifMatch }) => {
    const { journals, sealed, prepared, publicUrl } = services;
    return pipe(
      locate(journals, caller, params),
      TE.bind('fetched', (placed) => fetchCardAgain(services, caller, placed)),
      TE.let('values', ({ agent }) => new AgentValues(sealed, agent.id)),
      TE.bind('card', ({ agent, fetched, values }) => values.card(fetched, agent.card)),
      TE.flatMap(({ agent, fetched, card, values }) => {
        const editor = editorOf(services, caller, params.folderKey);
        // A dry run asks this very decision, so it cannot come to another answer than the refresh would.
        const decision = (confirmation: Confirmation) => (folder: FolderAgents) => {
          const refresh = refreshCard(card, editor, confirmation, attachmentsOf(folder, agent.id).length > 0);
          return pipe(
            refuseOwnAddress(publicUrl(), agent.endpointUrl ? [] : fetched.endpoints.map(({ url }) => url)),
            E.flatMap(() => onAgent(agent.id, ifRevisionIs(ifMatch, unlessChangedSince(agent, refresh)))(folder)),
          );
        };
        if (!body.dryRun) {
          return pipe(
            journals.agents.execute(params.folderKey, caller, decision(body.confirmOrigin), values.added),
            TE.flatMap(() => agentView(services, caller, params)),
          );
        }
        return pipe(
          prepared.published(agent),
          TE.flatMap((stored) => slicedAttempt(cardChanges(stored, fetched))),
          TE.tapEither(() => caller.isStillAllowed?.() ?? E.right(undefined)),
          TE.flatMapEither((changes) => {
            const folder = journals.agents.state(params.folderKey);
            return pipe(
              foresee(decision(body.confirmOrigin)(folder), decision(true)(folder)),
              E.map((verdict) => ({ ...changes, ...verdict })),
            );
          }),
          TE.flatMap((drift) =>
            pipe(
              agentView(services, caller, params),
              TE.map((view) => ({ ...view, drift })),
            ),
          ),
        );
      }),
    );
  };
