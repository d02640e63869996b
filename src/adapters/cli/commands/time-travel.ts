import type { Command } from 'commander';
import type { ReplyOf } from '../../../application/api/routes.js';
import { differenceText } from '../../../application/audit/difference-text.js';
import type { ApiClient, ItemOf } from '../api-client.js';
import type { CommandGroup, Invocation } from '../command-group.js';
import { counted } from '../output.js';
import { asOfIn, withAsOf, type AsOfFlags } from './history-flags.js';
import { printHistory, withListFlags, type ListFlags } from './history.js';

export type SpanFlags = Readonly<Partial<Record<'from' | 'to', string>>>;

export const withSpan = (command: Command): Command =>
  command
    .requiredOption('--from <when>', 'A revision, a date, or a time with its zone')
    .option('--to <when>', 'Another (default: now)');

export function printComparison({ print }: Invocation, comparison: ReplyOf<'compareAgent'>): void {
  const { fromRevision, toRevision, diff, omitted } = comparison;
  const [from = '', to = ''] = [fromRevision, toRevision].map((each) =>
    each === null ? 'nothing' : `revision ${each}`,
  );
  print.lines(comparison, [
    `From ${from} to ${to}${diff.length === 0 ? ' there is no difference.' : ':'}`,
    ...diff.map((each) => differenceText(each)),
    ...(omitted > 0 ? [`…and ${counted(omitted, 'more difference')}.`] : []),
  ]);
}

const wayText = ({ role, scope, group }: ItemOf<'listAgentCallers'>['through'][number]): string =>
  `${role ?? 'membership'} in the ${scope}${group === undefined ? '' : ` through the group ${group}`}`;

const OPERATIONS = {
  agent: { history: 'getAgentHistory', compare: 'compareAgent', callers: 'listAgentCallers' },
  deployment: { history: 'getDeploymentHistory', compare: 'compareDeployment', callers: 'listDeploymentCallers' },
} as const;

interface Parameters {
  readonly agent: { readonly folderKey: string; readonly slug: string };
  readonly deployment: { readonly folderKey: string; readonly deploymentId: string };
}

/** The commands `history`, `diff` and `callers`, for agents or for deployments. An id finds a removed one too. */
export function pastCommands<Noun extends keyof Parameters>(
  group: CommandGroup,
  noun: Noun,
  find: (api: ApiClient, name: string) => Promise<Parameters[Noun]>,
): Command[] {
  // The two kinds' routes differ only in their paths.
  const operations = OPERATIONS[noun] as typeof OPERATIONS.agent;
  const paramsOf = (api: ApiClient, name: string) => find(api, name) as Promise<Parameters['agent']>;

  async function history(invocation: Invocation<ListFlags>, name: string) {
    const { api } = invocation;
    const params = await paramsOf(api, name);
    await printHistory(invocation, (query, most) => api.list(operations.history, { params, query }, most));
  }

  async function diff(invocation: Invocation<SpanFlags>, name: string) {
    const { api, flags } = invocation;
    const query = { from: flags.from, to: flags.to };
    printComparison(invocation, await api.send(operations.compare, { params: await paramsOf(api, name), query }));
  }

  async function callers({ api, flags, print, terminal }: Invocation<AsOfFlags>, name: string) {
    const params = await paramsOf(api, name);
    const { items: first, nextCursor, ...then } = await api.send(operations.callers, { params, query: asOfIn(flags) });
    // All pages must be of one moment, which "now" is not.
    const query = flags.revision === undefined ? { at: then.at } : asOfIn(flags);
    const items = nextCursor === null ? first : await api.list(operations.callers, { params, query });
    if (flags.json) return print.fields({ ...then, items }, {});
    if (!then.isActive) return print.line(then, `Nobody: at ${then.at} it was switched off.`);

    terminal.remark(`At ${then.at}, when it was at revision ${then.revision}:`);
    const inGroups = then.groups.map((way) => ({
      name: `anyone in ${way.group}`,
      kind: 'group',
      identityId: way.issuer,
      through: [way],
    }));
    print.table([...items, ...inGroups], {
      NAME: (each) => each.name,
      KIND: ({ kind }) => kind,
      ID: ({ identityId }) => identityId,
      THROUGH: ({ through }) => through.map(wayText),
    });
  }

  return [
    withListFlags(group.command(`history <${noun}>`, 'List the changes to one, oldest first', history)),
    withSpan(group.command(`diff <${noun}>`, 'Show how one differs between two revisions or times', diff)),
    withAsOf(
      group.command(`callers <${noun}>`, 'List who may call one, or who could, and through which role', callers),
    ),
  ];
}
