import { tenantAccess } from '../../domain/access/access.js';
import { tenantTokens } from '../../domain/access/tokens.js';
import { tenantErasures } from '../../domain/conversation/erasures.js';
import { folderAssets } from '../../domain/credentials/asset.js';
import { folderConnections } from '../../domain/credentials/connection.js';
import { folderDeployments } from '../../domain/deployment/folder-deployments.js';
import { installation } from '../../domain/installation/installation.js';
import { tenantRelays } from '../../domain/relay/relay.js';
import { folderAgents } from '../../domain/remote-agent/folder-agents.js';
import { Journal, type JournalServices } from './journal.js';

/** The key of the installation's stream, of which there is only one. */
export const THE_INSTALLATION = '';

export const createJournals = (services: JournalServices) => ({
  installation: new Journal(installation, services),
  /** By tenant id. */
  access: new Journal(tenantAccess, services),
  /** By tenant id. */
  tokens: new Journal(tenantTokens, services),
  /** By tenant id. */
  erasures: new Journal(tenantErasures, services),
  /** By tenant id. */
  relays: new Journal(tenantRelays, services),
  /** By folder key. */
  agents: new Journal(folderAgents, services),
  /** By folder key. */
  assets: new Journal(folderAssets, services),
  /** By folder key. */
  connections: new Journal(folderConnections, services),
  /** By folder key. */
  deployments: new Journal(folderDeployments, services),
});

export type Journals = ReturnType<typeof createJournals>;

/** Those whose streams belong to a folder. */
export const folderJournals = ({ agents, assets, connections, deployments }: Journals) => [
  agents,
  assets,
  connections,
  deployments,
];
