import { DeploymentId, Slug } from '../../domain/names.js';
import type { ApiClient } from './api-client.js';
import { findAgent, findFolder, named, only, searchFor } from './find.js';
import { Refusal } from './refusal.js';

export async function findDeployment(
  api: ApiClient,
  name: string,
): Promise<{ folderKey: string; deploymentId: string }> {
  const params = await findFolder(api);
  if (DeploymentId.is(name)) return { ...params, deploymentId: name };
  return {
    ...params,
    deploymentId: only('deployment', await api.list('listDeployments', { params, ...searchFor(name) }), name).id,
  };
}

/** Nothing, where the caller may not look or there is nothing to see. */
const orNothing = <A>(looking: Promise<A>): Promise<A | undefined> =>
  looking.catch((error: unknown) => {
    if (error instanceof Refusal && ['PERMISSION_MISSING', 'AGENT_NOT_FOUND'].includes(error.code)) return undefined;
    throw error;
  });

/** A remote agent's slug goes first, since a deployment can also be named by its id. */
export async function findEitherAgent(api: ApiClient, name: string) {
  const params = await findFolder(api);
  const lookUp = async () =>
    named((await orNothing(api.list('listDeployments', { params, ...searchFor(name) }))) ?? [], name).at(0);
  const deployment: { id: string } | undefined = DeploymentId.is(name) ? { id: name } : await lookUp();
  const isRemote =
    !deployment || (Slug.is(name) && (await orNothing(api.send('getAgent', { params: { ...params, slug: name } }))));
  return isRemote ? findAgent(api, name, params) : { ...params, deploymentId: deployment.id };
}
