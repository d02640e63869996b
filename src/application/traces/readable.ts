import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Scope } from '../../domain/access/access.js';
import { holds } from '../../domain/access/authorization.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import type { AgentId, FolderKey } from '../../domain/names.js';
import { fail, type Attempt } from '../effects.js';
import type { TraceScope } from '../ports/trace-store.js';
import type { Services } from '../services.js';
import type { Caller } from '../use-case.js';

export type ScopeNeeds = 'agentIndex' | 'archive';

/** Removed ones too. */
const isHomeOf = ({ agentIndex, archive }: Pick<Services, ScopeNeeds>, id: string, folderKey: FolderKey): boolean =>
  agentIndex.get(id)?.folderKey === folderKey ||
  archive.timelineOf(folderDeployments, folderKey).placesOf(id).length > 0;

/** Narrows what was asked for to the folders where the caller holds Traces.View. What is hidden is simply not found. */
export function readableScope(
  services: Pick<Services, ScopeNeeds>,
  { tenant: { id: tenantId, access }, actor }: Caller,
  { folderKey, agentId }: { readonly folderKey?: FolderKey; readonly agentId?: AgentId },
): Attempt<TraceScope> {
  const mayRead = (scope: Scope) => holds(access, actor.id, scope, 'Traces.View');
  const readable = mayRead('tenant')
    ? undefined
    : access.folders
        .values()
        .map(({ key }) => key)
        .filter(mayRead);
  if (readable?.length === 0) return fail({ type: 'PermissionMissing', permission: 'Traces.View' });
  if (!readable) return TE.right({ tenantId, folderKeys: folderKey && [folderKey], agentId });

  // A search for a hidden agent is never begun, or its pages would tell how busy that is.
  const folderKeys = readable.filter(
    (key) => key === (folderKey ?? key) && (!agentId || isHomeOf(services, agentId, key)),
  );
  return TE.right({ tenantId, folderKeys, agentId });
}
