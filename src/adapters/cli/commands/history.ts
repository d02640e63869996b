import type { ItemOf } from '../api-client.js';
import { wholeNumber, type CommandGroup, type Invocation } from '../command-group.js';
import { findUser } from '../find.js';
import type { Columns } from '../output.js';
import { toSeconds } from '../text.js';

type Flags = Readonly<
  Partial<Record<'subject' | 'actor' | 'type' | 'from' | 'to', string>> & { limit: string; installation?: true }
>;

const COLUMNS: Columns<ItemOf<'listHistory'>> = {
  AT: ({ at }) => toSeconds(at),
  BY: ({ actor }) => actor.name,
  CHANGE: ({ type }) => type,
  SUBJECT: ({ subjectId }) => subjectId,
  REVISION: ({ revision }) => revision,
  NAME: ({ changes: { name } }) => (typeof name === 'string' ? name : null),
};

async function list({ api, flags, print, terminal }: Invocation<Flags>) {
  const { subject: subjectId, actor, type, from, to } = flags;
  const limit = wholeNumber('--limit', flags.limit);
  const actorId = actor === undefined ? undefined : (await findUser(api, actor)).identityId;
  const query = { subjectId, actorId, type, from, to, of: flags.installation && ('installation' as const) };
  const changes = await api.list('listHistory', { query }, limit + 1);
  print.table(changes.slice(0, limit), COLUMNS);
  if (changes.length > limit)
    terminal.remark(`These are the oldest ${limit}. Give --from, or raise --limit, for more.`);
}

export function addHistoryCommand(root: CommandGroup): void {
  root
    .command('history', "List the tenant's changes, oldest first", list)
    .option('--subject <id>', 'Only those to this agent, folder, user or other thing')
    .option('--actor <user>', 'Only those that this user made, by name or id')
    .option('--type <type>', 'Only this type, such as TokenRevoked')
    .option('--from <time>', 'From this date, or time with its zone')
    .option('--to <time>', 'Up to this one')
    .option('--installation', "The installation's own instead: tenants, key rotations, rekeys and accepted losses")
    .option('--limit <number>', 'How many at most', '100');
}
