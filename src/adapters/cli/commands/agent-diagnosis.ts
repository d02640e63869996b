import type { Command } from 'commander';
import { CommandError } from '../command-error.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import { drift, driftText } from './agent-drift.js';
import { confirmOriginOption, type AgentFlags } from './agent-flags.js';
import { changed, report } from './agent-report.js';

async function refresh(invocation: Invocation<Pick<AgentFlags, 'confirmOrigin'> & { dryRun?: true }>, name: string) {
  const { api, flags, terminal } = invocation;
  const { confirmOrigin, dryRun } = flags;
  const params = await findAgent(api, name);
  const before = await api.send('getAgent', { params });
  const after = await api.send('refreshAgent', { params, body: { confirmOrigin, dryRun } });
  if (!after.drift) return report(invocation, after, changed(before, after, 'Refreshed'));

  const isSame = after.drift.changes.length === 0;
  invocation.print.line(after, `A refresh would change ${isSame ? `nothing in ${after.slug}.` : `${after.slug}:`}`);
  if (!flags.json) terminal.write(driftText(after.drift));
}

async function testConnection({ api, flags, print, terminal }: Invocation, name: string) {
  const params = await findAgent(api, name);
  const result = await api.send('testAgent', { params });
  if (flags.json) print.fields(result, {});
  else {
    print.table(result.steps, {
      ORIGIN: ({ origin }) => origin,
      STEP: ({ step }) => step,
      RESULT: ({ outcome }) => outcome,
      DETAIL: ({ detail }) => detail,
    });
  }
  const failure = result.steps.find(({ outcome }) => outcome === 'failed');
  for (const each of result.steps) if (each.fix && each !== failure) terminal.remark(`For ${each.step}: ${each.fix}`);
  if (!result.isActive) terminal.remark(`Calls are refused until you run "gatehouse agent on ${params.slug}".`);
  if (failure) throw new CommandError(`The step "${failure.step}" failed. ${failure.detail} ${failure.fix ?? ''}`);
}

export const diagnosisCommands = (agent: CommandGroup): Command[] => [
  agent
    .command('refresh <agent>', "Fetch an agent's card again", refresh)
    .option('--dry-run', 'Only show what would change')
    .addOption(confirmOriginOption()),
  agent
    .command('drift', "Compare every agent's card with the stored one, in all folders unless --folder names one", drift)
    .option('--concurrency <number>', 'How many cards to fetch at once', '4'),
  agent.command('test <agent>', 'Walk the path of a call, and say which step fails and how to fix it', testConnection),
];
