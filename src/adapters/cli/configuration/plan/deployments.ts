import { decode } from '../../../../application/api/decode.js';
import { DeploymentChanges } from '../../../../application/api/deployment-routes.js';
import { routes } from '../../../../application/api/routes.js';
import { refuseFields } from '../../../../application/deployment/read-release.js';
import { RELEASE_DEFAULTS } from '../../../../domain/deployment/deployment.js';
import { MASK } from '../../../../domain/secret.js';
import type { DeploymentEntry } from '../format.js';
import { checked, Problem, problemOf, within } from '../problem.js';
import type { FolderState } from '../snapshot.js';
import { differences, type Shown } from './differences.js';
import type { FolderScope } from './foundations.js';
import { indexBy, keyByName, type Plan } from './plan.js';
import { originOf, Secrets, shownUrl } from './secrets.js';

type DeploymentState = FolderState['deployments'][number];
type Release = Omit<DeploymentEntry, 'runtime'> & Pick<DeploymentState, 'runtime'>;

export const toolKey = ({ folder }: FolderScope, slug: string): string => `agent ${folder.name}/${slug}`;

function shown({ name, description, version, tools, historyWindow, maxToolCalls, runtime }: Release): Shown {
  const { baseUrl, apiKey } = runtime;
  const masked = { ...runtime, baseUrl: baseUrl && shownUrl(baseUrl), apiKey: apiKey && MASK };
  return {
    name,
    description,
    version,
    tools,
    historyWindow,
    maxToolCalls,
    ...Object.fromEntries(Object.entries(masked).map(([field, value]) => [`runtime.${field}`, value])),
  };
}

async function runtimeOf(entry: DeploymentEntry, what: string, secrets: Secrets, stored?: DeploymentState['runtime']) {
  const { baseUrl, apiKey, ...plain } = entry.runtime;
  const isModel = plain.kind === 'openai';
  const key = await secrets.optional('runtime.apiKey', apiKey, isModel && Boolean(stored?.apiKey), what);
  const url = baseUrl === undefined ? undefined : await secrets.url('runtime.baseUrl', baseUrl, stored?.baseUrl);
  if (key === MASK && url && stored?.baseUrl && originOf(url) !== originOf(stored.baseUrl)) {
    secrets.mayMove('runtime.apiKey', [originOf(url)]);
  }
  return {
    ...(isModel && { instructions: '' }),
    ...plain,
    ...(url && { baseUrl: url }),
    ...((isModel || key !== null) && { apiKey: key }),
  };
}

export function planDeployments(plan: Plan, scope: FolderScope): Promise<void> {
  const { api } = plan.given;
  const registered = new Set(scope.state.agents.map(({ slug }) => slug));
  const inFile = new Set(scope.entry?.agents?.map(({ slug }) => slug));
  const existing = indexBy(scope.state.deployments, keyByName);
  return plan.each(scope, 'deployments', scope.entry?.deployments, existing, keyByName, async (entry, at, current) => {
    const [what, secrets] = [`deployment ${scope.folder.name}/${entry.name}`, new Secrets(plan, at)];
    const runtime = await runtimeOf(entry, what, secrets, current?.runtime);
    const release = { ...RELEASE_DEFAULTS, ...entry, runtime, tools: [...new Set(entry.tools)] };
    checked(at, decode(DeploymentChanges, release, 'the deployment'));
    const refusal = refuseFields(runtime, true);
    if (refusal) throw problemOf(at, refusal);

    const { tools } = release;
    for (const slug of tools) plan.users.set(toolKey(scope, slug), what);
    // A tool that has since been removed may stay, as in an export, as long as the tools do not change.
    const missing = tools.find((slug) => !registered.has(slug) && !inFile.has(slug));
    if (missing && tools.join() !== current?.tools.join()) {
      const message = `There is no agent ${missing} in ${scope.folder.name}, in the file or on the gateway.`;
      throw new Problem(within(at, `tools[${entry.tools?.indexOf(missing) ?? 0}]`), message);
    }
    // A slug that is used again is another agent, which the deployment gets only when it is released again.
    const isStale = (slug: string) =>
      current?.warnings.some((warning) => warning.includes(` ${slug} has been removed`));
    const renewed = missing ? [] : tools.filter(isStale).map((slug) => `takes the new agent ${slug} as its tool`);

    const changes = current
      ? [...differences(shown(current), shown(release)), ...renewed]
      : [runtime.baseUrl ? `asks ${shownUrl(runtime.baseUrl)}` : `runs on ${runtime.name ?? runtime.kind}`];
    const verdict = secrets.verdict(!current, changes);
    if (!verdict) return;
    plan.add(scope, routes[current ? 'editDeployment' : 'createDeployment'].needs, {
      ...verdict,
      stage: 'deployments',
      what,
      revision: current?.revision,
      run() {
        const [params, body] = [{ folderKey: scope.folder.id }, { ...release, tools: missing ? undefined : tools }];
        if (!current) return api.send('createDeployment', { params, body });
        const ifMatch = current.revision;
        return api.send('editDeployment', { params: { ...params, deploymentId: current.id }, body, ifMatch });
      },
    });
  });
}
