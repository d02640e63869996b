import type { CardChange, Drift } from '../../../application/api/diagnosis-routes.js';
import type { ApiClient, ItemOf } from '../api-client.js';
import { CommandError } from '../command-error.js';
import { wholeNumber, type Invocation } from '../command-group.js';
import { findFolder } from '../find.js';
import { Refusal } from '../refusal.js';
import { oneLine, toJson } from '../text.js';

const MAX_CONCURRENCY = 32;
const MAX_VALUE_LENGTH = 100;

interface Check {
  readonly folder: string;
  readonly folderKey: string;
  readonly slug: string;
  readonly result: 'same' | 'drifted' | 'failed' | 'skipped';
  readonly reason?: string;
  readonly drift?: Drift;
}
type Subject = Pick<Check, 'folder' | 'folderKey'> & { readonly agent: ItemOf<'listAgents'> };

function valueText(value: unknown): string {
  const text = toJson(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

function changeLine({ of, name, change, before, after }: CardChange): string {
  const values = { added: [after], removed: [before], changed: [before, after] }[change];
  return `${of} ${name} ${change}: ${values.map(valueText).join(' → ')}`;
}

/** What differs, and what would become of a refresh. Each line is indented, to stand under the agent's name. */
export const driftText = ({ changes, omittedChanges, originsToConfirm, refusal, detachedConnections }: Drift): string =>
  [
    ...changes.map(changeLine),
    omittedChanges > 0 && `…and ${omittedChanges} more.`,
    originsToConfirm.length > 0 && `A refresh needs --confirm-origin ${originsToConfirm.join(',')}`,
    refusal && `A refresh would be refused: ${refusal.message} (${refusal.code})`,
    detachedConnections > 0 && `A refresh would detach ${detachedConnections} of the callers' own connections.`,
  ]
    .map((line) => (line ? `  ${oneLine(line)}\n` : ''))
    .join('');

async function subjectsOf(api: ApiClient, named: string | undefined): Promise<Subject[]> {
  const keys = named === undefined ? await api.list('listFolders', {}) : [{ key: (await findFolder(api)).folderKey }];
  const subjects: Subject[][] = [];
  for (const { key: folderKey } of keys) {
    const { name: folder, permissions } = await api.send('getFolder', { params: { folderKey } });
    if (!permissions.includes('MCPServers.Edit')) continue;
    const agents = await api.list('listAgents', { params: { folderKey } });
    subjects.push(agents.map((agent) => ({ folder, folderKey, agent })));
  }
  // A scheduled check whose token has lost its role must not go on reporting that all is well.
  if (subjects.length > 0) return subjects.flat();
  throw new CommandError(
    `Checking for drift needs MCPServers.Edit, which you hold in ${named === undefined ? 'no folder' : 'other folders at most'}.`,
  );
}

async function check(api: ApiClient, { agent: { slug, agentCardUrl }, ...place }: Subject): Promise<Check> {
  const which = { ...place, slug };
  if (agentCardUrl === null) return { ...which, result: 'skipped', reason: 'Its card was pasted.' };
  try {
    const params = { folderKey: place.folderKey, slug };
    const { drift } = await api.send('refreshAgent', { params, body: { dryRun: true } });
    return { ...which, result: drift?.changes.length === 0 ? 'same' : 'drifted', drift };
  } catch (error) {
    if (error instanceof Refusal) return { ...which, result: 'failed', reason: error.message };
    throw error;
  }
}

export async function drift({ api, flags, print, terminal }: Invocation<{ concurrency: string }>): Promise<void> {
  const concurrency = wholeNumber('--concurrency', flags.concurrency);
  if (concurrency > MAX_CONCURRENCY) throw new CommandError(`--concurrency must be ${MAX_CONCURRENCY} at most.`);
  const subjects = await subjectsOf(api, flags.folder);

  const checks: Check[] = [];
  const queue = subjects.entries();
  let done = 0;
  const work = async () => {
    for (const [index, subject] of queue) {
      checks[index] = await check(api, subject);
      done++;
    }
  };
  const label = () => `Checked ${done} of ${subjects.length} agents`;
  await terminal.during(label, Promise.all(Array.from({ length: concurrency }, work)));

  print.table(checks, {
    FOLDER: ({ folder }) => folder,
    AGENT: ({ slug }) => slug,
    RESULT: ({ result }) => result,
    REASON: ({ reason }) => reason,
  });
  const having = (wanted: Check['result']) => checks.filter(({ result }) => result === wanted);
  for (const { folder, slug, drift } of flags.json ? [] : having('drifted')) {
    if (drift) terminal.write(`\n${oneLine(folder)}/${slug}\n${driftText(drift)}`);
  }
  const [drifted, failed] = [having('drifted').length, having('failed').length];
  if (drifted + failed > 0)
    throw new CommandError(`Of ${checks.length} agents, ${drifted} drifted and ${failed} could not be checked.`);
}
