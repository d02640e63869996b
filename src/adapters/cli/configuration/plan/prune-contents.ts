import { routes } from '../../../../application/api/routes.js';
import { sees, type ScopeState } from '../snapshot.js';
import { assetsIn } from './agent-headers.js';
import { assetKey } from './assets.js';
import { toolKey } from './deployments.js';
import type { FolderScope } from './foundations.js';
import type { Plan } from './plan.js';
import { sweep } from './sweep.js';

export function pruneAgents(plan: Plan, scope: FolderScope): void {
  const [{ api }, { entry, state, folder }, folderKey] = [plan.given, scope, scope.folder.id];
  sweep(plan, {
    scope,
    list: ['deployments', entry?.deployments],
    items: state.deployments,
    stage: 'removing deployments',
    needs: routes.removeDeployment.needs,
    removal: ({ id: deploymentId, name, tools, revision: ifMatch }) => ({
      what: `deployment ${folder.name}/${name}`,
      effect: 'erases its key and all of its conversations, and its URL ends for good',
      uses: tools.map((slug) => toolKey(scope, slug)),
      send: () => api.send('removeDeployment', { params: { folderKey, deploymentId }, ifMatch }),
    }),
  });
  sweep(plan, {
    scope,
    list: ['agents', entry?.agents],
    items: state.agents,
    stage: 'removing agents',
    needs: routes.removeAgent.needs,
    removal: (agent) => ({
      what: `agent ${folder.name}/${agent.slug}`,
      effect: "erases its secrets, and detaches its callers' own connections",
      id: toolKey(scope, agent.slug),
      uses: [agent.relayId, agent.connectionId, ...assetsIn(agent.headers).map((name) => assetKey(scope, name))],
      send: () => api.send('removeAgent', { params: { folderKey, slug: agent.slug }, ifMatch: plan.revisionOf(agent) }),
    }),
  });
}

export function pruneCredentials(plan: Plan, scope: FolderScope, tenant: ScopeState): void {
  const [{ api }, { entry, state, folder }, folderKey] = [plan.given, scope, scope.folder.id];
  const unseen = !sees(state, 'agents') && 'you cannot see whether an agent uses it';
  sweep(plan, {
    scope,
    list: ['assets', entry?.assets],
    items: state.assets,
    stage: 'removing credentials',
    needs: routes.removeAsset.needs,
    removal: ({ id: asset, name, revision: ifMatch }) => ({
      what: `asset ${folder.name}/${name}`,
      effect: 'erases its value',
      id: assetKey(scope, name),
      staysSince: unseen,
      send: () => api.send('removeAsset', { params: { folderKey, asset }, ifMatch }),
    }),
  });
  sweep(plan, {
    scope,
    list: ['connections', entry?.connections],
    items: state.connections,
    stage: 'removing credentials',
    needs: ['Connections.Manage'],
    removal: ({ id, name, revision: ifMatch }) => ({
      what: `connection ${folder.name}/${name}`,
      effect: 'erases its client secret and its tokens',
      id,
      staysSince: !sees(tenant, 'agents') && 'you cannot see whether an agent of another folder uses it',
      send: () => api.send('removeConnection', { params: { folderKey, connectionId: id }, ifMatch }),
    }),
  });
}
