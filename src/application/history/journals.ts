import { tenantAccess } from '../../domain/access/access.js';
import { tenantTokens } from '../../domain/access/tokens.js';
import { tenantErasures } from '../../domain/conversation/erasures.js';
import { folderAssets } from '../../domain/credentials/asset.js';
import { folderConnections } from '../../domain/credentials/connection.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import { installation } from '../../domain/installation/installation.js';
import { tenantRelays } from '../../domain/relay/relay.js';
import { folderAgents } from '../../domain/remote-agent/folder-agents.js';
import type { EventStore } from '../ports/event-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { Journal } from './journal.js';

/** The key of the installation's stream, of which there is only one. */
export const THE_INSTALLATION = '';

export const createJournals = (store: EventStore, keys: KeyRing, now: () => number) => ({
  installation: new Journal(installation, store, keys, now),
  /** By tenant id. */
  access: new Journal(tenantAccess, store, keys, now),
  /** By tenant id. */
  tokens: new Journal(tenantTokens, store, keys, now),
  /** By tenant id. */
  erasures: new Journal(tenantErasures, store, keys, now),
  /** By tenant id. */
  relays: new Journal(tenantRelays, store, keys, now),
  /** By folder key. */
  agents: new Journal(folderAgents, store, keys, now),
  /** By folder key. */
  assets: new Journal(folderAssets, store, keys, now),
  /** By folder key. */
  connections: new Journal(folderConnections, store, keys, now),
  /** By folder key. */
  deployments: new Journal(folderDeployments, store, keys, now),
});

export type Journals = ReturnType<typeof createJournals>;

/** Those whose streams belong to a folder. */
export const folderJournals = ({ agents, assets, connections, deployments }: Journals) => [
  agents,
  assets,
  connections,
  deployments,
];
