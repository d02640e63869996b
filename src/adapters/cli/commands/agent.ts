import { CommandError } from '../command-error.js';
import { folderOption, repeated, wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import { findAgent, findFolder } from '../find.js';
import { userConnectionCommands } from './agent-connections.js';
import { diagnosisCommands } from './agent-diagnosis.js';
import { changesOf, confirmOriginOption, withAgentFlags, type AgentFlags } from './agent-flags.js';
import { guardrailCommands } from './agent-guardrails.js';
import { agentHistoryCommands, showAgentCommand } from './agent-history.js';
import { changed, report } from './agent-report.js';
import { AGENT_COLUMNS } from './agent-views.js';

async function add(invocation: Invocation<AgentFlags & { slug: string; off?: true }>) {
  const { api, flags } = invocation;
  const body = { ...(await changesOf(api, flags)), slug: flags.slug, isActive: flags.off && false };
  const agent = await api.send('registerAgent', { params: await findFolder(api), body });
  report(invocation, agent, `Registered ${agent.slug} at ${agent.a2aUrl}`);
}

async function list({ api, flags: { search }, print }: Invocation<{ search?: string }>) {
  print.table(await api.list('listAgents', { params: await findFolder(api), query: { search } }), AGENT_COLUMNS);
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

async function rollBack(invocation: Invocation<Pick<AgentFlags, 'confirmOrigin'>>, name: string, revision: string) {
  const { api, flags } = invocation;
  const body = { revision: wholeNumber('The revision', revision), confirmOrigin: flags.confirmOrigin };
  const params = await findAgent(api, name);
  const before = await api.send('getAgent', { params });
  const after = await api.send('rollBackAgent', { params, body, ifMatch: before.revision });
  report(invocation, after, changed(before, after, 'Rolled back'));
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

export function addAgentCommands(root: CommandGroup): void {
  const agent = root.group('agent', 'Register and look after remote agents');
  const commands = [
    withAgentFlags(
      agent
        .command('add', 'Register a remote agent by its card', add)
        .requiredOption('--slug <slug>', 'Its name in URLs: lower-case letters, digits and hyphens'),
    ).option('--off', 'Register it switched off'),
    agent.command('list', 'List agents', list).option('--search <text>', 'Only those that mention this'),
    showAgentCommand(agent),
    withAgentFlags(agent.command('edit <agent>', 'Change an agent; what is not named stays as it is', edit))
      .option('--remove-header <name>', 'Stop sending a header; may be repeated', repeated)
      .option('--no-connection', 'Do without a default connection')
      .option(
        '--approve-secrets <origins>',
        'Approve sending its assets and default connection to these, which must be all of its own',
      )
      .option('--no-relay', 'Dial the agent directly')
      .option('--no-endpoint-url', 'Go back to the address in the card'),
    agent
      .command(
        'rollback <agent> <revision>',
        'Take an agent back to an earlier revision, without old secrets',
        rollBack,
      )
      .addOption(confirmOriginOption()),
    ...diagnosisCommands(agent),
    agent.command('on <agent>', 'Let an agent be called', switchTo('on')),
    agent.command('off <agent>', 'Refuse calls to an agent, and end its open ones', switchTo('off')),
    agent.command('remove <agent>', 'Remove an agent, and erase its secrets', remove),
    ...agentHistoryCommands(agent),
    ...guardrailCommands(agent),
    ...userConnectionCommands(agent),
  ];
  for (const command of commands) command.addOption(folderOption());
}
