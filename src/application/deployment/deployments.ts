import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import * as decide from '../../domain/deployment/decisions.js';
import { RELEASE_DEFAULTS } from '../../domain/deployment/deployment.js';
import type { DeploymentId, FolderKey } from '../../domain/names.js';
import { ifRevisionIs, unlessChangedSince } from '../../domain/revisions.js';
import { isAsOf } from '../api/as-of.js';
import { pastDeployment } from '../audit/time-travel.js';
import { editorOf, type EditorNeeds } from '../credentials/editor.js';
import { NewValues } from '../credentials/new-values.js';
import { newId } from '../effects.js';
import type { Services } from '../services.js';
import { listPage, type Caller, type UseCase } from '../use-case.js';
import { locateDeployment, secretsOfDeployment, type DeploymentRef } from './locate.js';
import { readRelease, type ReleaseNeeds, type Releasing } from './read-release.js';
import { deploymentView, type DeploymentViewNeeds } from './views.js';

type Needs = DeploymentViewNeeds | ReleaseNeeds | EditorNeeds;

const show = (services: Pick<Services, DeploymentViewNeeds>, caller: Caller, ref: DeploymentRef) =>
  pipe(
    locateDeployment(services.journals, caller, ref),
    TE.map((deployed) => deploymentView(services, caller, deployed)),
  );

const releasing = (
  services: Pick<Services, Needs>,
  caller: Caller,
  folderKey: FolderKey,
  id: DeploymentId,
): Releasing => ({
  ...services,
  folderKey,
  editor: editorOf(services, caller, folderKey),
  values: new NewValues(services.sealed, secretsOfDeployment(id)),
});

export const listDeployments: UseCase<'listDeployments', DeploymentViewNeeds> =
  (services) =>
  (caller, { params: { folderKey }, query }) =>
    listPage(services.journals.deployments.state(folderKey).byId, query, {
      view: (deployment) => deploymentView(services, caller, { tenant: caller.tenant, folderKey, deployment }),
      text: ({ name, description }) => `${name}\0${description}`,
    });

export const getDeployment: UseCase<'getDeployment', DeploymentViewNeeds | 'archive'> =
  (services) =>
  (caller, { params, query }) =>
    isAsOf(query)
      ? pipe(
          pastDeployment(services, caller, params, query),
          TE.map((deployment) =>
            deploymentView(services, caller, { tenant: caller.tenant, folderKey: params.folderKey, deployment }),
          ),
          TE.map((view) => ({ ...view, warnings: [] })),
        )
      : show(services, caller, params);

export const createDeployment: UseCase<'createDeployment', Needs> =
  (services) =>
  (caller, { params: { folderKey }, body }) => {
    const id = newId<DeploymentId>();
    const work = releasing(services, caller, folderKey, id);
    return pipe(
      readRelease(work, { name: body.name, ...RELEASE_DEFAULTS }, body),
      TE.flatMap((release) =>
        services.journals.deployments.execute(folderKey, caller, decide.deploy(id, release), work.values.added),
      ),
      TE.flatMap(() => show(services, caller, { folderKey, deploymentId: id })),
    );
  };

export const editDeployment: UseCase<'editDeployment', Needs> =
  (services) =>
  (caller, { params, body, ifMatch }) =>
    TE.flatMap(locateDeployment(services.journals, caller, params), ({ folderKey, deployment }) => {
      const work = releasing(services, caller, folderKey, deployment.id);
      return pipe(
        readRelease(work, deployment, body),
        TE.flatMap((release) => {
          const decision = ifRevisionIs(ifMatch, unlessChangedSince(deployment, decide.release(release, work.editor)));
          const command = decide.onDeployment(deployment.id, decision);
          return services.journals.deployments.execute(folderKey, caller, command, work.values.added);
        }),
        TE.flatMap(() => show(services, caller, params)),
      );
    });

/** Its conversations can be many, so they are erased after the answer. */
export const removeDeployment: UseCase<'removeDeployment', 'journals' | 'sealed'> =
  ({ journals, sealed }) =>
  (caller, { params, ifMatch }) =>
    pipe(
      locateDeployment(journals, caller, params),
      TE.tap(({ folderKey, deployment: { id } }) =>
        journals.deployments.execute(folderKey, caller, decide.onDeployment(id, ifRevisionIs(ifMatch, decide.remove))),
      ),
      TE.flatMap(({ deployment }) => sealed.erase([secretsOfDeployment(deployment.id)])),
      TE.as(undefined),
    );
