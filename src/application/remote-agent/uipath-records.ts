import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { servedCard } from '../../domain/a2a/served-card.js';
import { folderNamed, type Folder } from '../../domain/access/access.js';
import { authorize } from '../../domain/access/authorization.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import { nameKey } from '../../domain/names.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import { MAY_READ_AGENTS } from '../api/agent-routes.js';
import { DEFAULT_PAGE_SIZE } from '../api/common.js';
import { fail, type Attempt } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { Services } from '../services.js';
import { mentions } from '../use-case.js';
import { searchableText } from './read-agents.js';
import { agentSummary } from './views.js';

type Needs = Pick<Services, 'journals' | 'prepared' | 'sealed' | 'agentIndex'>;

/** From UiPath's folder headers. With neither, every folder whose agents the caller may read is meant. */
export interface FolderChoice {
  readonly key: string | undefined;
  readonly path: string | undefined;
}

function foldersOf({ tenant: { access }, actor }: Principal, { key, path }: FolderChoice): E.Either<Failure, Folder[]> {
  const verdictOn = (folder: Folder) => authorize(access, actor.id, folder.key, MAY_READ_AGENTS);
  if (key === undefined && path === undefined)
    return E.right(access.folders.values().filter((each) => E.isRight(verdictOn(each))));
  const folder = key === undefined ? folderNamed(access, path ?? '') : access.folders.get(key.toLowerCase());
  return folder ? E.as(verdictOn(folder), [folder]) : E.left({ type: 'NoFolderAccess' });
}

/** An agent in the shape that UiPath's SDK reads. Its card is the served one, in the newest version on offer. */
function recordOf(
  services: Needs,
  caller: Principal,
  [folder, agent]: readonly [Folder, RemoteAgent],
): Attempt<object> {
  const placed = { tenant: caller.tenant, folderKey: folder.key, agent };
  const { id, name, slug, description, a2aUrl, isActive, createdAt, updatedAt, ...more } = agentSummary(
    services,
    caller,
    placed,
  );
  const { createdBy, updatedBy } = services.agentIndex.get(id) ?? {};
  const version = more.versions.includes('1.0') ? '1.0' : '0.3';
  return pipe(
    services.prepared.published(agent),
    TE.map((card) => ({
      id,
      name,
      slug,
      description,
      a2aUrl,
      isActive,
      createdAt,
      createdBy,
      updatedAt,
      updatedBy,
      agentCardUrl: more.agentCardUrl ?? null,
      folder: { key: folder.key, displayName: folder.name, fullyQualifiedName: folder.name },
      headers: more.headers?.map((header) => `${header.name}:${header.value}`).join('\n') ?? null,
      connectionId: more.connectionId,
      cachedAgentCard: servedCard(card.published, services.prepared.presentation(placed, card), version),
    })),
  );
}

function readCount(name: string, text: string | undefined, fallback: number, most: number): E.Either<Failure, number> {
  if (text === undefined) return E.right(fallback);
  return /^\d{1,9}$/.test(text) && Number(text) <= most
    ? E.right(Number(text))
    : E.left(invalidInput(`${name} must be a whole number from 0 to ${most}`));
}

export const listUipathRecords = (
  services: Needs,
  caller: Principal,
  choice: FolderChoice,
  query: Readonly<Record<'top' | 'skip' | 'search', string | undefined>>,
): Attempt<object> =>
  pipe(
    foldersOf(caller, choice),
    E.bindTo('folders'),
    E.bind('top', () => readCount('top', query.top, DEFAULT_PAGE_SIZE, 1000)),
    E.bind('skip', () => readCount('skip', query.skip, 0, 999_999_999)),
    TE.fromEither,
    TE.flatMap(({ folders, top, skip }) => {
      const isSought = mentions(query.search ?? '', searchableText);
      const agentsIn = (folder: Folder) => services.journals.agents.state(folder.key).byId.values().filter(isSought);
      const all = folders.flatMap((folder) => agentsIn(folder).map((agent) => [folder, agent] as const));
      return pipe(
        all.slice(skip, skip + top),
        TE.traverseSeqArray((each) => recordOf(services, caller, each)),
        TE.map((value) => ({ count: all.length, value })),
      );
    }),
  );

/** By display name, which is how UiPath's own tool asks; or else by slug. */
export const getUipathRecord = (
  services: Needs,
  caller: Principal,
  choice: FolderChoice,
  name: string,
): Attempt<object> =>
  TE.flatMap(TE.fromEither(foldersOf(caller, choice)), (folders) => {
    const [match, another] = folders.flatMap((folder) => {
      const { byId, bySlug, idByName } = services.journals.agents.state(folder.key);
      const agent = byId.get(idByName.get(nameKey(name)) ?? '') ?? bySlug.get(name);
      return agent ? [[folder, agent] as const] : [];
    });
    if (another) return fail(invalidInput('several folders have such an agent, so name one in x-uipath-folderkey'));
    return match ? recordOf(services, caller, match) : fail({ type: 'AgentNotFound' });
  });
