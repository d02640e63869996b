import * as t from 'io-ts';
import { listOf, nullable, struct } from '../../domain/codec.js';
import { FolderKey, Name, RelayId } from '../../domain/names.js';
import { Instant, pageOf, revised, SearchQuery } from './common.js';
import type { Route } from './route.js';

const editable = { name: Name, folderKeys: listOf(FolderKey) };
const shown = {
  id: RelayId,
  ...editable,
  isOnline: t.boolean,
  clients: t.number,
  lastContactAt: nullable(Instant),
  ...revised,
};
const Relay = struct(shown);
const RelayWithToken = struct({ ...shown, token: t.string });

export const relayRoutes = {
  listRelays: {
    method: 'GET',
    path: '/relays',
    summary: 'List the relays that the caller manages or audits, or may give to an agent',
    needs: [],
    query: SearchQuery,
    reply: pageOf(Relay),
  },
  createRelay: {
    method: 'POST',
    path: '/relays',
    summary: 'Create a relay for some folders; its token is shown only this once',
    needs: ['Tenant.Manage'],
    body: struct(editable),
    creates: true,
    reply: RelayWithToken,
  },
  getRelay: {
    method: 'GET',
    path: '/relays/{relayId}',
    summary: 'Show a relay, and whether it is online',
    needs: [],
    reply: Relay,
  },
  editRelay: {
    method: 'PATCH',
    path: '/relays/{relayId}',
    summary: 'Rename a relay or replace its folders, which ends the calls from those that lose it',
    needs: ['Tenant.Manage'],
    body: struct({}, editable),
    conditional: true,
    reply: Relay,
  },
  rotateRelayToken: {
    method: 'POST',
    path: '/relays/{relayId}/rotate',
    summary: "Replace a relay's token, and end the links that the old one opened; this needs Secrets.Send too",
    needs: ['Tenant.Manage'],
    conditional: true,
    reply: RelayWithToken,
  },
  revokeRelay: {
    method: 'DELETE',
    path: '/relays/{relayId}',
    summary: 'Revoke a relay for good, and end its links and calls',
    needs: ['Tenant.Manage'],
    conditional: true,
  },
} as const satisfies Record<string, Route>;
