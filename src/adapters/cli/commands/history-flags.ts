import { Option, type Command } from 'commander';
import { differenceText, shortened } from '../../../application/audit/difference-text.js';
import type { Difference } from '../../../application/api/history-shapes.js';
import { folderOption, wholeNumber, type Invocation } from '../command-group.js';
import { findFolder, findUser } from '../find.js';

// What the commands that read the past share.

export type FilterFlags = Readonly<Partial<Record<'actor' | 'type' | 'from' | 'to', string>>>;

export const withFilters = (command: Command): Command =>
  command
    .option('--actor <user>', 'Only what this user or application did, by name or id')
    .option('--type <type>', 'Only this type of change, such as TokenRevoked')
    .option('--from <time>', 'From this date, or time with its zone')
    .option('--to <time>', 'Up to this one');

export async function filtersOf({ api, flags: { actor, type, from, to } }: Invocation<FilterFlags>) {
  return { actorId: actor === undefined ? undefined : (await findUser(api, actor)).identityId, type, from, to };
}

export interface ReachFlags {
  readonly subject?: string;
  readonly installation?: true;
}

export const withReach = (command: Command): Command =>
  command
    .addOption(folderOption('Only this folder, by name or key; a deleted one by its key'))
    .option('--subject <id>', 'Only this agent, folder, user or other thing')
    .addOption(
      new Option(
        '--installation',
        "The installation's own history instead: tenants, key rotations, rekeys and accepted losses",
      ).conflicts('folder'),
    );

/** GATEHOUSE_FOLDER does not count here: a record that is narrower than it looks would mislead. */
export async function reachOf({ api, flags }: Invocation<ReachFlags>) {
  const folderKey = flags.folder === undefined ? undefined : (await findFolder(api)).folderKey;
  return { folderKey, of: flags.installation && ('installation' as const) };
}

export type AsOfFlags = Readonly<Partial<Record<'revision' | 'at', string>>>;

export const withAsOf = (command: Command): Command =>
  command
    .option('--at <time>', 'As it was at this time, with its zone, or at the start of this date in UTC')
    .addOption(new Option('--revision <number>', 'As it was at this revision').conflicts('at'));

export const asOfIn = ({ revision, at }: AsOfFlags) => ({
  revision: revision === undefined ? undefined : wholeNumber('--revision', revision),
  at,
});

const MAX_VALUE_LENGTH = 60;
const MAX_LINE_LENGTH = 240;

/** As much as a line has room for. */
export const briefly = (diff: readonly Difference[]): string =>
  shortened(diff.map((each) => differenceText(each, MAX_VALUE_LENGTH)).join('; '), MAX_LINE_LENGTH);
