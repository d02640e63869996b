import type { Configuration } from '../format.js';
import { Links } from './agent-links.js';
import { planAgents } from './agents.js';
import { planAssets } from './assets.js';
import { planConnections } from './connections.js';
import { planDeployments } from './deployments.js';
import { isOwn, planFolders, planIdentities, planRoles } from './foundations.js';
import { atIssuer, planGrants, type Grantees } from './grants.js';
import { OwnAccess } from './own-access.js';
import { indexBy, Plan, type Circumstances, type Scope } from './plan.js';
import { planRelays } from './relays.js';
import { planRemovals } from './prune.js';

export async function makePlan(given: Circumstances, file: Configuration): Promise<Plan> {
  const { tenant } = given;
  const [plan, own] = [new Plan(given), new OwnAccess(tenant)];
  const root: Scope = { state: tenant, at: '' };
  const external = [...tenant.users, ...tenant.applications].filter((identity) => !isOwn(identity));
  const grantees: Grantees = {
    own,
    roles: await planRoles(plan, root, file, own),
    user: await planIdentities(plan, root, file, 'user'),
    application: await planIdentities(plan, root, file, 'app'),
    external: indexBy(external, ({ issuer, subject }) => atIssuer(issuer, subject)),
  };
  const scopes = await planFolders(plan, root, file);
  const links = new Links(scopes, await planRelays(plan, root, file, scopes));
  await planGrants(plan, root, file, grantees);
  for (const scope of scopes) {
    await planGrants(plan, scope, scope.entry ?? {}, grantees);
    await planAssets(plan, scope, links.supplied);
    links.connections.set(scope.folder, await planConnections(plan, scope, links.supplied));
  }
  // An agent may use another folder's connection.
  for (const scope of scopes) {
    await planAgents(plan, scope, links);
    await planDeployments(plan, scope);
  }
  planRemovals(plan, root, file, scopes, grantees);
  return plan;
}
