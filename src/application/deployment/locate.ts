import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Deployment } from '../../domain/deployment/deployment.js';
import type { DeploymentId, FolderKey } from '../../domain/names.js';
import { fail, type Attempt } from '../effects.js';
import type { Journals } from '../history/journals.js';
import type { Principal, TenantView } from '../projections/directory.js';

export interface DeploymentRef {
  readonly folderKey: FolderKey;
  readonly deploymentId: string;
}

/** A deployment, and where it is. */
export interface Deployed {
  readonly tenant: TenantView;
  readonly folderKey: FolderKey;
  readonly deployment: Deployment;
}

export function findDeployment(journals: Journals, { tenant }: Principal, ref: DeploymentRef): Deployed | undefined {
  const folder = tenant.access.folders.get(ref.folderKey);
  const deployment = folder && journals.deployments.state(folder.key).byId.get(ref.deploymentId.toLowerCase());
  return deployment && { tenant, folderKey: folder.key, deployment };
}

export function locateDeployment(journals: Journals, caller: Principal, ref: DeploymentRef): Attempt<Deployed> {
  const deployed = findDeployment(journals, caller, ref);
  return deployed ? TE.right(deployed) : fail({ type: 'DeploymentNotFound' });
}

/** The owner of its key and of its URL's query. */
export const secretsOfDeployment = (id: DeploymentId): string => `deployment-${id}`;
