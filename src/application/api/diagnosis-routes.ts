import { struct } from '../../domain/codec.js';
import { Agent, confirmOrigin } from './agent-routes.js';
import type { Route } from './route.js';

export const diagnosisRoutes = {
  refreshAgent: {
    method: 'POST',
    path: '/folders/{folderKey}/agents/{slug}/refresh',
    summary: "Fetch a remote agent's card again",
    needs: ['MCPServers.Edit'],
    body: struct({}, { confirmOrigin }),
    conditional: true,
    reply: Agent,
  },
} as const satisfies Record<string, Route>;
