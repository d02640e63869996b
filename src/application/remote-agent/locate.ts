import * as TE from 'fp-ts/lib/TaskEither.js';
import { holds } from '../../domain/access/authorization.js';
import type { FolderKey } from '../../domain/names.js';
import { fail, type Attempt } from '../effects.js';
import type { Journals } from '../history/journals.js';
import type { Principal } from '../projections/directory.js';
import type { Placed } from '../projections/prepared-agents.js';

export interface AgentRef {
  readonly folderKey: FolderKey;
  readonly slug: string;
}

export function findAgent(
  journals: Journals,
  { tenant }: Principal,
  { folderKey, slug }: AgentRef,
): Placed | undefined {
  const folder = tenant.access.folders.get(folderKey);
  const agent = folder && journals.agents.state(folder.key).bySlug.get(slug);
  return agent && { tenant, folderKey: folder.key, agent };
}

export function locate(journals: Journals, caller: Principal, ref: AgentRef): Attempt<Placed> {
  const placed = findAgent(journals, caller, ref);
  return placed ? TE.right(placed) : fail({ type: 'AgentNotFound' });
}

/** Upstream addresses, and the card as published, are for those who edit or audit agents. */
export const seesUpstream = ({ tenant, actor }: Principal, folderKey: FolderKey | 'tenant'): boolean =>
  holds(tenant.access, actor.id, folderKey, 'MCPServers.Edit') ||
  holds(tenant.access, actor.id, folderKey, 'Audit.View');
