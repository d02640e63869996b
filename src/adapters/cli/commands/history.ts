import type { Command } from 'commander';
import type { ItemOf } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import type { Columns } from '../output.js';
import { Refusal } from '../refusal.js';
import {
  briefly,
  filtersOf,
  reachOf,
  withFilters,
  withReach,
  type FilterFlags,
  type ReachFlags,
} from './history-flags.js';

type Entry = ItemOf<'listHistory'>;
export type ListFlags = FilterFlags & { readonly limit: string; readonly newest?: true };
type Query = Awaited<ReturnType<typeof filtersOf>> & { readonly order: 'oldest' | 'newest' };

export const withListFlags = (command: Command): Command =>
  withFilters(command).option('--newest', 'The newest first').option('--limit <number>', 'How many at most', '100');

/** `more` are the columns that say which thing changed. */
export async function printHistory(
  invocation: Invocation<ListFlags>,
  list: (query: Query, most: number) => Promise<Entry[]>,
  more: Columns<Entry> = {},
): Promise<void> {
  const { flags, print, terminal } = invocation;
  const [limit, order] = [wholeNumber('--limit', flags.limit), flags.newest ? 'newest' : 'oldest'] as const;
  const entries = await list({ ...(await filtersOf(invocation)), order }, limit + 1);
  print.table(entries.slice(0, limit), {
    REV: ({ revision }) => revision,
    // Cut to its second, a time would find the state from before its change.
    AT: ({ at }) => at,
    BY: ({ actor }) => actor.name,
    EVENT: ({ type }) => type,
    ...more,
    CHANGES: ({ diff }) => briefly(diff),
  });
  if (entries.length > limit)
    terminal.remark(`These are the ${order} ${limit}. Give --from or --to, or raise --limit, for more.`);
}

function suggestFolder(error: unknown): never {
  if (!(error instanceof Refusal && error.code === 'PERMISSION_MISSING')) throw error;
  throw new CommandError(`${error.message} For the history of a folder that you audit, give --folder.`);
}

async function history(invocation: Invocation<ListFlags & ReachFlags>) {
  const { api, flags } = invocation;
  const { folderKey, of } = await reachOf(invocation);
  const list = (filters: Query, most: number) => {
    const query = { ...filters, subjectId: flags.subject };
    return folderKey === undefined
      ? api.list('listHistory', { query: { ...query, of } }, most).catch(suggestFolder)
      : api.list('listFolderHistory', { params: { folderKey }, query }, most);
  };
  await printHistory(invocation, list, {
    SUBJECT: ({ subjectId }) => subjectId,
    NAME: ({ subjectName }) => subjectName,
  });
}

export function addHistoryCommand(root: CommandGroup): void {
  withListFlags(withReach(root.command('history', "List the tenant's changes, or a folder's, oldest first", history)));
}
