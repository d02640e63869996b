import { oneOf, struct } from '../../domain/codec.js';
import { pageOf, paging } from './common.js';
import { eventFilters, HistoryEntry, of, subjectId } from './history-shapes.js';
import { proofRoutes } from './proof-routes.js';
import type { Route } from './route.js';
import { timeTravelRoutes } from './time-travel-routes.js';

const query = { ...paging, order: oneOf(['oldest', 'newest']), ...eventFilters };
const listing = { method: 'GET', looksBack: true, query: struct({}, query), reply: pageOf(HistoryEntry) } as const;

export const historyRoutes = {
  listHistory: {
    ...listing,
    path: '/history',
    summary: "List the tenant's changes; with Installation.Manage, those of the installation itself",
    needs: ['Audit.View', 'Installation.Manage'],
    query: struct({}, { ...query, subjectId, of }),
  },
  listFolderHistory: {
    ...listing,
    path: '/folders/{folderKey}/history',
    summary: 'List the changes to a folder, to its members and to all that it holds or held',
    needs: ['Audit.View'],
    query: struct({}, { ...query, subjectId }),
  },
  getAgentHistory: {
    ...listing,
    path: '/folders/{folderKey}/agents/{slug}/history',
    summary: 'List the changes to a remote agent, which its id names as well as its slug',
    needs: ['Audit.View', 'MCPServers.Edit'],
  },
  getDeploymentHistory: {
    ...listing,
    path: '/folders/{folderKey}/deployments/{deploymentId}/history',
    summary: 'List the changes to a deployed agent',
    needs: ['Audit.View', 'Deployments.Edit'],
  },
  ...timeTravelRoutes,
  ...proofRoutes,
} as const satisfies Record<string, Route>;
