import type { ReplyOf } from '../../../application/api/routes.js';
import { CommandError } from '../command-error.js';
import { folderOption, repeated, type CommandGroup, type Invocation } from '../command-group.js';
import { findAgent, findFolder } from '../find.js';
import { userConnectionCommands } from './agent-connections.js';
import { changesOf, confirmOriginOption, withAgentFlags, type AgentFlags } from './agent-flags.js';
import { AGENT_COLUMNS, agentFields, HISTORY_COLUMNS } from './agent-views.js';

type Agent = ReplyOf<'getAgent'>;

function warn({ terminal }: Invocation, { warnings }: Agent): void {
  for (const warning of warnings) terminal.remark(`Warning: ${warning}`);
}

function report(invocation: Invocation, agent: Agent, outcome: string): void {
  invocation.print.line(agent, outcome);
  warn(invocation, agent);
}

const changed = (before: Agent, after: Agent, verb: string): string =>
  after.revision === before.revision
    ? `Nothing changed in ${after.slug}.`
    : `${verb} ${after.slug}, now at revision ${after.revision}.`;

async function add(invocation: Invocation<AgentFlags & { slug: string; off?: true }>) {
  const { api, flags } = invocation;
  const body = { ...(await changesOf(api, flags)), slug: flags.slug, isActive: flags.off && false };
  const agent = await api.send('registerAgent', { params: await findFolder(api), body });
  report(invocation, agent, `Registered ${agent.slug} at ${agent.a2aUrl}`);
}

async function list({ api, flags: { search }, print }: Invocation<{ search?: string }>) {
  print.table(await api.list('listAgents', { params: await findFolder(api), query: { search } }), AGENT_COLUMNS);
}

async function show(invocation: Invocation, name: string) {
  const { api, print } = invocation;
  const agent = await api.send('getAgent', { params: await findAgent(api, name) });
  print.fields(agent, agentFields(agent));
  warn(invocation, agent);
}

async function edit(invocation: Invocation<AgentFlags>, name: string) {
  const { api, flags } = invocation;
  const params = await findAgent(api, name);
  const before = await api.send('getAgent', { params });
  const body = await changesOf(api, flags, before);
  if (Object.values<unknown>(body).every((value) => value === undefined)) {
    throw new CommandError('No change was named. See "gatehouse agent edit --help".');
  }
  // The body was built on what was just read, and would undo a change that someone made in between.
  const after = await api.send('editAgent', { params, body, ifMatch: before.revision });
  report(invocation, after, changed(before, after, 'Changed'));
}

async function refresh(invocation: Invocation<Pick<AgentFlags, 'confirmOrigin'>>, name: string) {
  const { api, flags } = invocation;
  const params = await findAgent(api, name);
  const before = await api.send('getAgent', { params });
  const after = await api.send('refreshAgent', { params, body: { confirmOrigin: flags.confirmOrigin } });
  report(invocation, after, changed(before, after, 'Refreshed'));
}

const switchTo = (state: 'on' | 'off') => async (invocation: Invocation, name: string) => {
  const { api } = invocation;
  const agent = await api.send('editAgent', { params: await findAgent(api, name), body: { isActive: state === 'on' } });
  report(invocation, agent, `Switched ${agent.slug} ${state}.`);
};

async function remove({ api, print }: Invocation, name: string) {
  const params = await findAgent(api, name);
  await api.send('removeAgent', { params });
  print.line(params, `Removed ${params.slug}.`);
}

async function history({ api, print }: Invocation, name: string) {
  print.table(await api.list('getAgentHistory', { params: await findAgent(api, name) }), HISTORY_COLUMNS);
}

export function addAgentCommands(root: CommandGroup): void {
  const agent = root.group('agent', 'Register and look after remote agents');
  const commands = [
    withAgentFlags(
      agent
        .command('add', 'Register a remote agent by its card', add)
        .requiredOption('--slug <slug>', 'Its name in URLs: lower-case letters, digits and hyphens'),
    ).option('--off', 'Register it switched off'),
    agent.command('list', 'List agents', list).option('--search <text>', 'Only those that mention this'),
    agent.command('show <agent>', 'Show an agent', show),
    withAgentFlags(agent.command('edit <agent>', 'Change an agent; what is not named stays as it is', edit))
      .option('--remove-header <name>', 'Stop sending a header; may be repeated', repeated)
      .option('--no-connection', 'Do without a default connection')
      .option(
        '--approve-secrets <origins>',
        'Approve sending its assets and default connection to these, which must be all of its own',
      )
      .option('--no-endpoint-url', 'Go back to the address in the card'),
    agent.command('refresh <agent>', "Fetch an agent's card again", refresh).addOption(confirmOriginOption()),
    agent.command('on <agent>', 'Let an agent be called', switchTo('on')),
    agent.command('off <agent>', 'Refuse calls to an agent, and end its open ones', switchTo('off')),
    agent.command('remove <agent>', 'Remove an agent, and erase its secrets', remove),
    agent.command('history <agent>', 'List the changes to an agent, oldest first', history),
    ...userConnectionCommands(agent),
  ];
  for (const command of commands) command.addOption(folderOption());
}
