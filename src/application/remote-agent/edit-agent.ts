import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { isRemote } from '../../domain/guardrail/guardrail.js';
import * as decide from '../../domain/remote-agent/decisions.js';
import { keepingUnique, onAgent } from '../../domain/remote-agent/folder-agents.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { editorOf } from '../credentials/editor.js';
import type { UseCase } from '../use-case.js';
import { locate } from './locate.js';
import { prepareEdit, type EditNeeds } from './prepare-edit.js';
import { readChanges } from './read-changes.js';
import { agentView, type ViewNeeds } from './views.js';

export const editAgent: UseCase<'editAgent', EditNeeds | ViewNeeds> =
  (services) =>
  (caller, { params, body, ifMatch }) => {
    const editor = editorOf(services, caller, params.folderKey);
    return pipe(
      locate(services.journals, caller, params),
      TE.bind('changes', ({ agent }) => TE.fromEither(readChanges(body, agent, services.limits))),
      TE.bind('prepared', ({ agent, changes }) =>
        prepareEdit(services, caller, { folderKey: params.folderKey, id: agent.id, agent, editor, changes }),
      ),
      TE.flatMap(({ agent, changes, prepared: { edit, values } }) => {
        const change = decide.editAgent(edit, editor, body.confirmOrigin);
        // Both rest on secrets as they were read: a fetch has used them, and a hook or judge may keep them.
        const restsOnRead = changes.cardUrl ?? changes.guardrails?.some(isRemote);
        const decision = ifRevisionIs(ifMatch, restsOnRead ? unlessChangedSince(agent, change) : change);
        return services.journals.agents.execute(
          params.folderKey,
          caller,
          keepingUnique(onAgent(agent.id, decision)),
          values,
        );
      }),
      TE.flatMap(() => agentView(services, caller, params)),
    );
  };
