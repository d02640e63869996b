import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import * as decide from '../../domain/deployment/decisions.js';
import { endpointOf } from '../../domain/deployment/deployment.js';
import { consentOf } from '../../domain/deployment/folder-deployments.js';
import { originOf } from '../../domain/network/address.js';
import { ifRevisionIs } from '../../domain/revisions.js';
import { newId } from '../effects.js';
import type { UseCase } from '../use-case.js';
import { locateDeployment } from './locate.js';

export const getConsent: UseCase<'getConsent', 'journals'> =
  ({ journals }) =>
  (caller, { params }) =>
    pipe(
      locateDeployment(journals, caller, params),
      TE.map(({ folderKey, deployment: { id, runtime, tools, revision } }) => {
        const given = consentOf(journals.deployments.state(folderKey), id, caller.actor.id);
        const slugs = (isAllowed: boolean) =>
          tools
            .filter(({ agentId }) => (given?.agentIds.includes(agentId) ?? false) === isAllowed)
            .map(({ slug }) => slug);
        return {
          endpoint: runtime.kind === 'openai' ? originOf(runtime.baseUrl) : endpointOf(runtime),
          allowedTools: slugs(true),
          otherTools: slugs(false),
          givenAt: given?.givenAt ?? null,
          revision,
        };
      }),
    );

export const giveConsent: UseCase<'giveConsent', 'journals'> = (services) => (caller, request) =>
  pipe(
    locateDeployment(services.journals, caller, request.params),
    TE.flatMap(({ folderKey, deployment: { id, revision } }) =>
      services.journals.deployments.execute(folderKey, caller, (folder) => {
        const deployment = folder.byId.get(id);
        if (!deployment) return E.left({ type: 'DeploymentNotFound' });
        // A release that was waiting ahead of this is not what the caller consents to.
        return ifRevisionIs(
          request.ifMatch ?? revision,
          decide.giveConsent(folder, newId(), caller.actor.id),
        )(deployment);
      }),
    ),
    TE.flatMap(() => getConsent(services)(caller, request)),
  );

export const withdrawConsent: UseCase<'withdrawConsent', 'journals'> =
  ({ journals }) =>
  (caller, { params }) =>
    pipe(
      locateDeployment(journals, caller, params),
      TE.flatMap(({ folderKey, deployment }) =>
        journals.deployments.execute(folderKey, caller, decide.withdrawConsent(deployment.id, caller.actor.id)),
      ),
      TE.as(undefined),
    );
