import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { AgentCard } from '../../domain/a2a/card.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import { invalidInput } from '../../domain/failure.js';
import { MAX_NAME_LENGTH, Name, UNPRINTABLE, type AgentId, type FolderKey, type Slug } from '../../domain/names.js';
import * as decide from '../../domain/remote-agent/decisions.js';
import { keepingUnique } from '../../domain/remote-agent/folder-agents.js';
import { MAX_DESCRIPTION_LENGTH } from '../api/agent-routes.js';
import { remoteAgentUrl } from '../api/agent-urls.js';
import type { RequestOf } from '../api/routes.js';
import { editorOf } from '../credentials/editor.js';
import { fail, newId } from '../effects.js';
import type { Services } from '../services.js';
import type { Caller, UseCase } from '../use-case.js';
import { findAgent } from './locate.js';
import { prepareEdit, type EditNeeds } from './prepare-edit.js';
import { readChanges } from './read-changes.js';
import { agentView, type ViewNeeds } from './views.js';

const NO_CARD = invalidInput('agentCardUrl or agentCardJson is required');

/** Everyone in the folder sees these, so they come from the served card, which names no upstream host. */
function namesFrom(card: AgentCard, slug: Slug, url: string, hidden: readonly string[]) {
  const blank = { url, hidden, interfaces: [], name: slug, description: '', pushNotifications: false };
  const { name, description } = servedCard(card.published, blank, '1.0');
  return {
    name: E.getOrElse(() => slug as string as Name)(
      Name.decode(name.slice(0, MAX_NAME_LENGTH).replace(UNPRINTABLE, ' ')),
    ),
    description: description.slice(0, MAX_DESCRIPTION_LENGTH),
  };
}

/** Gets the card and seals the secrets, and stores nothing. */
export function prepareRegistration(
  services: Pick<Services, EditNeeds>,
  caller: Caller,
  folderKey: FolderKey,
  { slug, ...body }: RequestOf<'registerAgent'>['body'],
) {
  const id = newId<AgentId>();
  const editor = editorOf(services, caller, folderKey);
  const url = remoteAgentUrl(services.publicUrl(), caller.tenant.path, folderKey, slug);
  return pipe(
    TE.fromEither(readChanges(body, undefined, services.limits)),
    TE.flatMap((changes) => prepareEdit(services, caller, { folderKey, id, agent: undefined, editor, changes })),
    TE.flatMap(({ edit, values, card }) => {
      if (!card || !edit.card) return fail(NO_CARD);
      const hidden = [edit.cardUrl, edit.endpointUrl].flatMap((address) => address?.url ?? []);
      const registration = { id, slug, ...namesFrom(card, slug, url, hidden), ...edit, card: edit.card };
      return TE.right({ registration, editor, values, card, url, hidden });
    }),
  );
}

export const registerAgent: UseCase<'registerAgent', EditNeeds | ViewNeeds> =
  (services) =>
  (caller, { params: { folderKey }, body }) => {
    const ref = { folderKey, slug: body.slug };
    // The decision checks this too; here it spares the agent a fetch that could lead nowhere.
    if (findAgent(services.journals, caller, ref)) return fail({ type: 'SlugTaken' });
    return pipe(
      prepareRegistration(services, caller, folderKey, body),
      TE.flatMap(({ registration, editor, values }) => {
        const decision = keepingUnique(() => decide.registerAgent(registration, editor, body.confirmOrigin));
        return services.journals.agents.execute(folderKey, caller, decision, values);
      }),
      TE.flatMap(() => agentView(services, caller, ref, true)),
    );
  };
