import { counted, type Output } from '../output.js';
import { STAGES, type Plan, type Step } from './plan/plan.js';

const MARKS = { create: '+', change: '~', compare: '?', remove: '-' } as const;
const MOST_LEFTOVERS = 20;

const inOrder = (steps: readonly Step[]): Step[] =>
  steps.toSorted(
    (one, other) =>
      STAGES.indexOf(one.stage) - STAGES.indexOf(other.stage) ||
      Number(one.what > other.what) - Number(one.what < other.what),
  );

function summary(steps: readonly Step[], isDryRun: boolean): string {
  const count = (action: Step['action']) => steps.filter((step) => step.action === action).length;
  const [created, changed, removed, compared] = [count('create'), count('change'), count('remove'), count('compare')];
  const counts = isDryRun
    ? `Would create ${created}, change ${changed} and remove ${removed}.`
    : `Created ${created}, changed ${changed} and removed ${removed}.`;
  const doubt = ` Only an apply can tell whether the secrets of ${counted(compared, 'more thing')} (?) have changed.`;
  return (steps.length === compared ? 'Nothing to change.' : counts) + (compared > 0 ? doubt : '');
}

/** Prints the steps that a dry run would take, or those that a run has taken. */
export function report(
  print: Output,
  { notes, leftovers }: Plan,
  taken: readonly Step[],
  isDryRun: boolean,
  isWhole: boolean,
) {
  const steps = inOrder(taken);
  const changes = steps.map(({ action, what, details }) => ({ action, what, details }));
  const more = leftovers.length - MOST_LEFTOVERS;
  const left = [...leftovers.sort().slice(0, MOST_LEFTOVERS), ...(more > 0 ? [`${more} more`] : [])];
  print.lines({ dryRun: isDryRun, changes, leftovers, notes: notes.sort() }, [
    ...changes.map(
      ({ action, what, details }) => `${MARKS[action]} ${what}${details.length > 0 ? ` (${details.join('; ')})` : ''}`,
    ),
    ...notes.map((note) => `! ${note}`),
    ...(left.length > 0 ? [`! Not in the file, and left alone without --prune: ${left.join(', ')}.`] : []),
    ...(isWhole || steps.length > 0 ? [summary(steps, isDryRun)] : []),
  ]);
}
