import type { Command } from 'commander';
import { nameKey } from '../../../domain/names.js';
import { CommandError } from '../command-error.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { findAgent } from '../find.js';
import type { Columns } from '../output.js';
import { readText } from '../read-text.js';
import { printable } from '../text.js';
import { changed, report } from './agent-report.js';
import { guardrailOf, withGuardrailFlags, type GivenGuardrail, type GuardrailFlags } from './guardrail-flags.js';
import { REENTER } from './secret-flags.js';

const COLUMNS: Columns<GivenGuardrail> = {
  NAME: ({ name }) => name,
  CHECK: ({ check }) => check,
  ACTION: ({ action }) => action,
  OPTIONS: ({ name, check, action, words, needsReentry, ...options }) =>
    [
      ...(words ? [`${words.length} words`] : []),
      ...Object.entries(options).map(([option, value]) => `${option}=${String(value)}`),
      ...(needsReentry ? [REENTER] : []),
    ].join(' '),
};

async function list({ api, print }: Invocation, agent: string) {
  print.table((await api.send('getAgent', { params: await findAgent(api, agent) })).guardrails, COLUMNS);
}

/** The API replaces the list whole. `edit` gets it with the place of the named one, or -1. */
async function change(
  invocation: Invocation,
  agent: string,
  name: string,
  edit: (guardrails: readonly GivenGuardrail[], place: number) => GivenGuardrail[],
) {
  const { api } = invocation;
  const params = await findAgent(api, agent);
  const before = await api.send('getAgent', { params });
  const guardrails = edit(
    before.guardrails,
    before.guardrails.findIndex((each) => nameKey(each.name) === nameKey(name)),
  );
  const after = await api.send('editAgent', { params, body: { guardrails }, ifMatch: before.revision });
  report(invocation, after, changed(before, after, 'Changed'));
}

async function set(invocation: Invocation<GuardrailFlags>, agent: string, name: string) {
  const given = await guardrailOf(name, invocation.flags);
  await change(invocation, agent, name, (all, place) => (place < 0 ? [...all, given] : all.with(place, given)));
}

const remove = (invocation: Invocation, agent: string, name: string) =>
  change(invocation, agent, name, (all, place) => {
    if (place < 0) throw new CommandError(`There is no guardrail "${name}". See "gatehouse agent guardrail list".`);
    return all.toSpliced(place, 1);
  });

async function tryText({ api, flags, print, terminal }: Invocation<{ file?: string }>, agent: string, given?: string) {
  if ((given === undefined) === (flags.file === undefined)) throw new CommandError('Give either a text or --file.');
  const text = given ?? (await readText(flags.file ?? '', '--file'));
  const trial = await api.send('tryGuardrails', { params: await findAgent(api, agent), body: { text } });
  if (flags.json) print.fields(trial, {});
  else if (trial.results.length === 0) print.line(trial, 'No guardrail fired.');
  else {
    print.table(trial.results, {
      NAME: ({ name }) => name,
      OUTCOME: ({ outcome }) => outcome,
      FOUND: ({ found }) => found,
    });
    if (trial.redactedText !== null) terminal.write(`\nThe agent would get:\n${printable(trial.redactedText)}\n`);
  }
  for (const problem of trial.problems) terminal.remark(problem);
  if (trial.outcome === 'blocked') throw new CommandError('A call with this text would be blocked.');
}

export function guardrailCommands(agent: CommandGroup): Command[] {
  const guardrail = agent.group('guardrail', 'Screen what is sent to an agent');
  return [
    guardrail.command('list <agent>', "List an agent's guardrails", list),
    withGuardrailFlags(
      guardrail.command('set <agent> <name>', 'Add a guardrail, or replace the one of this name', set),
    ),
    guardrail.command('remove <agent> <name>', 'Remove a guardrail', remove),
    guardrail
      .command('try <agent> [text]', 'Screen a text without calling the agent; fails if it would be blocked', tryText)
      .option('--file <file>', 'The text, from a file; - reads standard input'),
  ];
}
