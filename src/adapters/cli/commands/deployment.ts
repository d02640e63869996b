import type { ReplyOf } from '../../../application/api/routes.js';
import { CommandError } from '../command-error.js';
import { folderOption, type CommandGroup, type Invocation } from '../command-group.js';
import { findDeployment } from '../find-deployment.js';
import { findFolder } from '../find.js';
import { addConversationCommands, consentCommands } from './conversation.js';
import { changesOf, withDeploymentFlags, type DeploymentFlags } from './deployment-flags.js';
import { deploymentFields } from './deployment-views.js';
import { asOfIn, withAsOf, type AsOfFlags } from './history-flags.js';
import { REENTER } from './secret-flags.js';
import { pastCommands } from './time-travel.js';

type Deployment = ReplyOf<'getDeployment'>;

function warn({ terminal }: Invocation, { warnings }: Deployment): void {
  for (const warning of warnings) terminal.remark(`Warning: ${warning}`);
}

async function add(invocation: Invocation<DeploymentFlags>, name: string) {
  const { api, flags, print } = invocation;
  const { runtime, ...changes } = await changesOf(flags);
  if (!runtime) throw new CommandError('Say what gives its replies, with --runtime.');
  const deployment = await api.send('createDeployment', {
    params: await findFolder(api),
    body: { ...changes, name, runtime },
  });
  print.line(deployment, `Deployed ${deployment.name} at ${deployment.a2aUrl}`);
  warn(invocation, deployment);
}

async function list({ api, flags: { search }, print }: Invocation<{ search?: string }>) {
  print.table(await api.list('listDeployments', { params: await findFolder(api), query: { search } }), {
    NAME: ({ name }) => name,
    VERSION: ({ version }) => version,
    RUNTIME: ({ runtime, needsReentry }) => (needsReentry ? `${runtime.kind} ${REENTER}` : runtime.kind),
    TOOLS: ({ tools }) => tools,
    URL: ({ a2aUrl }) => a2aUrl,
  });
}

async function show(invocation: Invocation<AsOfFlags>, name: string) {
  const { api, flags, print } = invocation;
  const query = asOfIn(flags);
  const deployment = await api.send('getDeployment', { params: await findDeployment(api, name), query });
  print.fields(deployment, deploymentFields(deployment));
  warn(invocation, deployment);
}

async function release(invocation: Invocation<DeploymentFlags>, name: string) {
  const { api, flags, print } = invocation;
  const params = await findDeployment(api, name);
  const before = await api.send('getDeployment', { params });
  const body = await changesOf(flags, before.runtime.kind);
  if (Object.values<unknown>(body).every((value) => value === undefined)) {
    throw new CommandError('No change was named. See "gatehouse deployment release --help".');
  }
  const after = await api.send('editDeployment', { params, body, ifMatch: before.revision });
  const isSame = after.revision === before.revision;
  print.line(
    after,
    isSame ? `Nothing changed in ${after.name}.` : `Released ${after.name} ${after.version}, at the same URL.`,
  );
  warn(invocation, after);
}

async function remove({ api, print }: Invocation, name: string) {
  const params = await findDeployment(api, name);
  await api.send('removeDeployment', { params });
  print.line(params, `Removed ${name}. Its conversations are being erased.`);
}

export function addDeploymentCommands(root: CommandGroup): void {
  const deployment = root.group('deployment', 'Deploy conversational agents');
  const commands = [
    withDeploymentFlags(deployment.command('add <name>', 'Deploy an agent, which gives it an A2A address', add)),
    deployment.command('list', 'List deployed agents', list).option('--search <text>', 'Only those that mention this'),
    withAsOf(deployment.command('show <deployment>', 'Show a deployed agent, as it is or as it was', show)),
    withDeploymentFlags(
      deployment.command('release <deployment>', 'Release a new version; what is not named stays as it is', release),
    )
      .option('--name <name>', 'A new name')
      .option('--no-api-key', 'Do without a key')
      .option('--no-tools', 'Do without tools'),
    deployment.command('remove <deployment>', 'Remove a deployed agent, and erase its key and conversations', remove),
    ...pastCommands(deployment, 'deployment', findDeployment),
    ...consentCommands(deployment),
  ];
  for (const command of commands) command.addOption(folderOption());
  addConversationCommands(root);
}
