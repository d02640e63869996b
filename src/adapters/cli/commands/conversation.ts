import type { Command } from 'commander';
import { CommandError } from '../command-error.js';
import { folderOption, wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import { findDeployment } from '../find-deployment.js';
import { findFolder, findUser } from '../find.js';
import { counted } from '../output.js';
import { toSeconds } from '../text.js';

async function allow({ api, print }: Invocation, name: string) {
  const consent = await api.send('giveConsent', { params: await findDeployment(api, name) });
  const tools = consent.allowedTools.join(', ') || 'no tool';
  print.line(consent, `${name} may call ${tools} with your own connections. The results go to ${consent.endpoint}.`);
}

async function disallow({ api, print }: Invocation, name: string) {
  const params = await findDeployment(api, name);
  await api.send('withdrawConsent', { params });
  print.line(params, `${name} may no longer use your own connections.`);
}

async function allowed({ api, print }: Invocation, name: string) {
  const consent = await api.send('getConsent', { params: await findDeployment(api, name) });
  print.fields(consent, {
    'Results go to': consent.endpoint,
    'Allowed tools': consent.allowedTools,
    'Other tools': consent.otherTools,
    Since: consent.givenAt && toSeconds(consent.givenAt),
  });
}

export const consentCommands = (deployment: CommandGroup): Command[] => [
  deployment.command('allow <deployment>', 'Let its present tools use your own connections', allow),
  deployment.command('disallow <deployment>', 'Withdraw that', disallow),
  deployment.command('allowed <deployment>', 'Show what you have allowed, and who sees the results', allowed),
];

async function list({ api, flags, print }: Invocation<{ user?: string; limit: string }>, name: string) {
  const query = flags.user === undefined ? {} : await findUser(api, flags.user);
  const input = { params: await findDeployment(api, name), query };
  print.table(await api.list('listConversations', input, wholeNumber('--limit', flags.limit)), {
    TASK: ({ taskId }) => taskId,
    STATE: ({ state }) => state,
    STARTED: ({ startedAt }) => toSeconds(startedAt),
    UPDATED: ({ updatedAt }) => toSeconds(updatedAt),
  });
}

async function history({ api, print }: Invocation, taskId: string) {
  print.table(await api.list('getConversationHistory', { params: { ...(await findFolder(api)), taskId } }), {
    REV: ({ revision }) => revision,
    AT: ({ at }) => toSeconds(at),
    BY: ({ actor }) => actor.name,
    EVENT: ({ type }) => type,
    TRACE: ({ traceId }) => traceId,
    WHY: ({ details: { problem, reason } }) => [problem, reason].find((why) => typeof why === 'string') ?? null,
  });
}

async function erase({ api, flags: { user }, print }: Invocation<{ user?: string }>, taskId?: string) {
  if ((user === undefined) === (taskId === undefined)) throw new CommandError("Give either a task's id or --user.");
  const erasure = await api.send('erase', { body: user === undefined ? { taskId } : await findUser(api, user) });
  print.line(erasure, `Erased the contents of ${counted(erasure.conversations, 'conversation')}.`);
}

export function addConversationCommands(root: CommandGroup): void {
  const conversation = root.group('conversation', 'List and erase conversations with deployed agents');
  conversation
    .command('list <deployment>', 'List your conversations with it, the last to change first', list)
    .option('--user <user>', "This user's or application's instead")
    .option('--limit <number>', 'How many at most', '100')
    .addOption(folderOption());
  conversation
    .command('history <task>', "List a conversation's events, without its messages", history)
    .addOption(folderOption());
  conversation
    .command('erase [task]', "Erase a conversation's contents for good", erase)
    .option('--user <user>', 'Those of all that this user or application has begun');
}
