import { holds } from '../../domain/access/authorization.js';
import type { Runtime } from '../../domain/deployment/deployment.js';
import { MASK } from '../../domain/secret.js';
import { CARD_PATH, deploymentUrl } from '../api/agent-urls.js';
import { reentryOf } from '../credentials/new-values.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import type { Deployed } from './locate.js';

export type DeploymentViewNeeds = 'journals' | 'sealed' | 'runtimes' | 'publicUrl';
type Parts = Pick<Services, DeploymentViewNeeds>;

const shownRuntime = (runtime: Runtime) =>
  runtime.kind === 'openai' ? { ...runtime, baseUrl: runtime.baseUrl.url, apiKey: runtime.apiKey && MASK } : runtime;

function warningsOf({ journals, runtimes }: Parts, { folderKey, deployment: { runtime, tools } }: Deployed): string[] {
  const agents = journals.agents.state(folderKey).byId;
  const isUndefined = 'name' in runtime && !runtimes[runtime.kind].has(runtime.name);
  return [
    ...(isUndefined ? [`The server no longer defines the ${runtime.kind} ${runtime.name}, so every turn fails.`] : []),
    ...tools.flatMap(({ agentId, slug }) => {
      const agent = agents.get(agentId);
      if (!agent) return `The tool ${slug} has been removed, and is not offered. Release the tools again.`;
      return agent.isActive ? [] : `The tool ${slug} is switched off, and is not offered.`;
    }),
  ];
}

export function deploymentView(services: Parts, { actor }: Principal, deployed: Deployed) {
  const { tenant, folderKey, deployment } = deployed;
  const { runtime, tools, ...plain } = deployment;
  const a2aUrl = deploymentUrl(services.publicUrl(), tenant.path, folderKey, deployment.id);
  const seesRuntime = (['Deployments.Edit', 'Audit.View'] as const).some((permission) =>
    holds(tenant.access, actor.id, folderKey, permission),
  );
  return {
    ...plain,
    runtime: seesRuntime ? shownRuntime(runtime) : { kind: runtime.kind },
    tools: tools.map(({ slug }) => slug),
    a2aUrl,
    a2aCardUrl: a2aUrl + CARD_PATH,
    warnings: warningsOf(services, deployed),
    ...(runtime.kind === 'openai' && reentryOf(services.sealed, [runtime.apiKey?.value, runtime.baseUrl.query])),
  };
}
