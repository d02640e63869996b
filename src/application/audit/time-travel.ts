import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { tenantAccess, type Access, type Scope } from '../../domain/access/access.js';
import type { Aggregate, DomainEvent } from '../../domain/aggregate.js';
import type { Deployment } from '../../domain/deployment/deployment.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import { invalidInput, type Failure } from '../../domain/failure.js';
import type { FolderKey } from '../../domain/names.js';
import { folderAgents } from '../../domain/remote-agent/folder-agents.js';
import type { RemoteAgent } from '../../domain/remote-agent/remote-agent.js';
import type { AsOf, Moment } from '../api/as-of.js';
import { fail, type Attempt } from '../effects.js';
import type { Principal } from '../projections/directory.js';
import type { AgentRef } from '../remote-agent/locate.js';
import type { Services } from '../services.js';
import { mayLookBack } from './auditors.js';

type Needs = Pick<Services, 'archive'>;

const NO_SUCH_REVISION: Failure = { type: 'NotFound', what: 'revision' };

/** Undefined stands for now. */
export const momentOf = ({ revision, at }: AsOf): Attempt<Moment | undefined> =>
  revision !== undefined && at !== undefined
    ? fail(invalidInput('give revision or at, and not both'))
    : TE.right(revision ?? at);

const NO_AGENT: Failure = { type: 'AgentNotFound' };
export const NO_DEPLOYMENT: Failure = { type: 'NotFound', what: 'deployment' };

/** Replays one thing's own events. It is undefined before its first, and from its removal on. */
const replaying =
  <Item, State, Event extends DomainEvent>(
    aggregate: Aggregate<State, Event>,
    itemIn: (state: State, id: string) => Item | undefined,
    missing: Failure,
  ) =>
  ({ archive }: Needs, folderKey: FolderKey, anyCaseId: string, moment?: Moment): Attempt<Item | undefined> => {
    const [id, timeline] = [anyCaseId.toLowerCase(), archive.timelineOf(aggregate, folderKey)];
    const places = timeline.placesOf(id);
    const count = timeline.revisionAt(places, moment);
    if (places.length === 0) return fail(missing);
    if (count > places.length) return fail(NO_SUCH_REVISION);
    return TE.map((state: State) => itemIn(state, id))(archive.replay(aggregate, folderKey, count, places));
  };

export const agentOrNone = replaying(folderAgents, ({ byId }, id) => byId.get(id), NO_AGENT);
export const deploymentOrNone = replaying(folderDeployments, ({ byId }, id) => byId.get(id), NO_DEPLOYMENT);

/** An agent as it was at one of its revisions, or at a time. It checks no permission. */
export const agentAt = (...which: Parameters<typeof agentOrNone>): Attempt<RemoteAgent> =>
  TE.flatMap(agentOrNone(...which), TE.fromNullable(NO_AGENT));

const deploymentAt = (...which: Parameters<typeof deploymentOrNone>): Attempt<Deployment> =>
  TE.flatMap(deploymentOrNone(...which), TE.fromNullable(NO_DEPLOYMENT));

/**
 * The agent, removed or not, that has this id; else the one that had this slug at that time, or had it last. The id goes
 * first, or someone could hide a removed agent behind a new one with its id for a slug.
 */
export function agentNamed(
  { archive, agentIndex }: Pick<Services, 'archive' | 'agentIndex'>,
  { folderKey, slug }: AgentRef,
  moment?: Moment,
): Attempt<string> {
  if (agentIndex.get(slug.toLowerCase())?.folderKey === folderKey) return TE.right(slug.toLowerCase());
  const timeline = archive.timelineOf(folderAgents, folderKey);
  const last = timeline.placeAt(typeof moment === 'string' ? moment : undefined);
  const id = agentIndex.holdersOf(folderKey, slug).findLast((each) => (timeline.placesOf(each)[0] ?? 0) <= last);
  return id === undefined ? fail(NO_AGENT) : TE.right(id);
}

export const pastAgent = (
  services: Pick<Services, 'archive' | 'agentIndex'>,
  caller: Principal,
  ref: AgentRef,
  query: AsOf,
): Attempt<RemoteAgent> =>
  pipe(
    TE.fromEither(mayLookBack(caller, ref.folderKey, 'MCPServers.Edit')),
    TE.flatMap(() => momentOf(query)),
    TE.flatMap((moment) =>
      TE.flatMap(agentNamed(services, ref, moment), (id) => agentAt(services, ref.folderKey, id, moment)),
    ),
  );

export const pastDeployment = (
  services: Needs,
  caller: Principal,
  { folderKey, deploymentId }: { readonly folderKey: FolderKey; readonly deploymentId: string },
  query: AsOf,
): Attempt<Deployment> =>
  pipe(
    TE.fromEither(mayLookBack(caller, folderKey, 'Deployments.Edit')),
    TE.flatMap(() => momentOf(query)),
    TE.flatMap((moment) => deploymentAt(services, folderKey, deploymentId, moment)),
  );

/** The tenant's access at a time, or at a revision of this scope's membership. */
export function accessAt({ archive }: Needs, tenantId: string, scope: Scope, moment?: Moment): Attempt<Access> {
  const timeline = archive.timelineOf(tenantAccess, tenantId);
  const place = typeof moment === 'number' ? timeline.memberships.get(scope)?.[moment - 1] : timeline.placeAt(moment);
  return place === undefined ? fail(NO_SUCH_REVISION) : archive.accessAt(tenantId, place);
}
