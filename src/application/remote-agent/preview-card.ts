import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import type { Slug } from '../../domain/names.js';
import type { UseCase } from '../use-case.js';
import type { EditNeeds } from './prepare-edit.js';
import { prepareRegistration } from './register-agent.js';

const UNNAMED = 'new-agent' as Slug;

/** It goes as far as a registration does before its decision, so the same rules say where credentials may go. */
export const previewCard: UseCase<'previewCard', EditNeeds> =
  (services) =>
  (caller, { params: { folderKey }, body }) =>
    pipe(
      prepareRegistration(services, caller, folderKey, { slug: UNNAMED, ...body }),
      TE.map(({ card, registration: { name, description }, url, hidden }) => {
        const interfaces = card.endpoints.map(({ version }) => ({ version, tenant: undefined }));
        const presentation = { url, hidden, interfaces, name, description, pushNotifications: !body.relayId };
        const versions = interfaces.map(({ version }) => version);
        return { name, description, versions, card: servedCard(card.published, presentation, versions[0] ?? '1.0') };
      }),
    );
