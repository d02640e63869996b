import * as t from 'io-ts';
import { integer, listOf, matching, nullable, oneOf, struct } from '../../domain/codec.js';
import { CONNECTION_KINDS, ConnectionId } from '../../domain/credentials/connection.js';
import { Name } from '../../domain/names.js';
import { confirmOrigin } from './agent-routes.js';
import { Instant, pageOf, revised, SearchQuery, textOfUpTo } from './common.js';
import type { Route } from './route.js';

/** Where providers send the browser back to, under the public URL. */
export const CALLBACK_PATH = '/identity_/callback';
/** Where the callback sends it on to, on the loopback port that a client has named. */
export const RETURN_PATH = '/gatehouse/authorized';
/** Where it sends it on to for the console, in the fragment of the public URL. */
export const CONSOLE_RETURN_PATH = '/authorized';

const Line = matching('1 to 4000 printable ASCII characters', /^[ -~]{1,4000}$/);
const Kind = oneOf(CONNECTION_KINDS);

/** Which of these a connection takes depends on its kind. */
const terms = {
  tokenUrl: t.string,
  authorizationUrl: t.string,
  clientId: Line,
  clientSecret: nullable(textOfUpTo(8192)),
  clientAuthentication: oneOf(['basic', 'post']),
  scope: nullable(Line),
  audience: nullable(Line),
  externalId: matching('1 to 200 letters, digits, hyphens and underscores', /^[\w-]{1,200}$/),
};
export const ConnectionChanges = struct({}, { name: Name, isEnabled: t.boolean, confirmOrigin, ...terms });

const Connection = struct(
  {
    id: ConnectionId,
    name: Name,
    kind: Kind,
    personal: t.boolean,
    isEnabled: t.boolean,
    state: oneOf(['Ready', 'RequiresAuthorization', 'Failing', 'Disabled']),
    problem: nullable(t.string),
    warnings: listOf(t.string),
    ...revised,
  },
  { ...terms, redirectUri: t.string, authorizedBy: nullable(t.string), needsReentry: t.boolean },
);

/** Connections.Edit covers all that one does with personal connections. Shared ones take Connections.Manage. */
export const MAY_CHANGE_CONNECTIONS = ['Connections.Edit', 'Connections.Manage'] as const;
export const MAY_READ_CONNECTIONS = [
  'Connections.View',
  ...MAY_CHANGE_CONNECTIONS,
  'Connections.Delete',
  'Audit.View',
] as const;

export const connectionRoutes = {
  listConnections: {
    method: 'GET',
    path: '/folders/{folderKey}/connections',
    summary: "List the folder's shared connections, and the caller's personal ones",
    needs: MAY_READ_CONNECTIONS,
    query: SearchQuery,
    reply: pageOf(Connection),
  },
  createConnection: {
    method: 'POST',
    path: '/folders/{folderKey}/connections',
    summary: 'Create a connection; a shared one needs Connections.Manage',
    needs: [...MAY_CHANGE_CONNECTIONS, 'Connections.Create'],
    body: struct({ name: Name, kind: Kind }, { personal: t.boolean, isEnabled: t.boolean, ...terms }),
    creates: true,
    reply: Connection,
  },
  getConnection: {
    method: 'GET',
    path: '/folders/{folderKey}/connections/{connectionId}',
    summary: 'Show a connection',
    needs: MAY_READ_CONNECTIONS,
    reply: Connection,
  },
  editConnection: {
    method: 'PATCH',
    path: '/folders/{folderKey}/connections/{connectionId}',
    summary: 'Change a connection; fields left out keep their values',
    needs: MAY_CHANGE_CONNECTIONS,
    body: ConnectionChanges,
    conditional: true,
    reply: Connection,
  },
  removeConnection: {
    method: 'DELETE',
    path: '/folders/{folderKey}/connections/{connectionId}',
    summary: 'Remove a connection, and erase its secrets and tokens',
    needs: [...MAY_CHANGE_CONNECTIONS, 'Connections.Delete'],
    conditional: true,
  },
  startAuthorization: {
    method: 'POST',
    path: '/folders/{folderKey}/connections/{connectionId}/authorize',
    summary: 'Get a link that authorizes the connection in a browser',
    needs: MAY_CHANGE_CONNECTIONS,
    body: struct({}, { returnPort: integer(1024, 65535), returnToConsole: t.boolean, confirmOrigin }),
    reply: struct({ authorizationUrl: t.string, expiresAt: Instant }),
  },
  finishAuthorization: {
    method: 'POST',
    path: '/folders/{folderKey}/connections/{connectionId}/authorize/finish',
    summary: 'Hand in the proof that the browser was given, which finishes the authorization',
    needs: MAY_CHANGE_CONNECTIONS,
    body: struct({ proof: textOfUpTo(200) }),
    reply: Connection,
  },
  testConnection: {
    method: 'POST',
    path: '/folders/{folderKey}/connections/{connectionId}/test',
    summary: 'Get a token as a call would, and send it nowhere',
    needs: MAY_CHANGE_CONNECTIONS,
    reply: Connection,
  },
} as const satisfies Record<string, Route>;
