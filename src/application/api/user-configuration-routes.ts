import * as t from 'io-ts';
import { nullable, oneOf, struct } from '../../domain/codec.js';
import { ConnectionId } from '../../domain/credentials/connection.js';
import { pageOf, PageQuery } from './common.js';
import { MAY_CHANGE_CONNECTIONS } from './connection-routes.js';
import type { Route } from './route.js';

const UserConfiguration = struct({
  identityId: t.string,
  identityName: nullable(t.string),
  source: nullable(oneOf(['own', 'default'])),
  /** These two are null for a connection that the reader may not see. */
  connectionId: nullable(t.string),
  connectionName: nullable(t.string),
  state: oneOf(['Active', 'RequiresAuthentication', 'Unavailable', 'Inactive']),
  problem: nullable(t.string),
});

export const MAY_SEE_OTHERS = ['Connections.Manage', 'MCPServers.Edit', 'Audit.View'] as const;

const path = '/folders/{folderKey}/agents/{slug}/user-configurations/{identityId}';

export const userConfigurationRoutes = {
  listUserConfigurations: {
    method: 'GET',
    path: '/folders/{folderKey}/agents/{slug}/user-configurations',
    summary: 'List the identities that call an agent with a connection of their own',
    needs: MAY_SEE_OTHERS,
    query: PageQuery,
    reply: pageOf(UserConfiguration),
  },
  getUserConfiguration: {
    method: 'GET',
    path,
    summary: 'Show which connection an identity calls an agent with, and its state',
    needs: ['MCPServers.View', 'Connections.Edit', ...MAY_SEE_OTHERS],
    reply: UserConfiguration,
  },
  attachUserConnection: {
    method: 'PUT',
    path,
    summary: "Call an agent with a connection of one's own; If-Match takes the agent's revision",
    needs: ['Connections.Edit'],
    body: struct({ connectionId: ConnectionId }),
    conditional: true,
    reply: UserConfiguration,
  },
  detachUserConnection: {
    method: 'DELETE',
    path,
    summary: "Detach one's own connection from an agent, or with Connections.Manage another's",
    needs: MAY_CHANGE_CONNECTIONS,
  },
} as const satisfies Record<string, Route>;
