import { readFile } from 'node:fs/promises';
import { jsonExchange } from '../../adapters/upstream/json-exchange.js';
import { unlessBlank } from '../../application/environment.js';
import type { AssetStore, ExternalStores } from '../../application/ports/external-stores.js';
import type { JsonExchange } from '../../application/ports/json-exchange.js';
import { Secret } from '../../domain/secret.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

/** Refuses to start without a setting that the store needs. */
const neededBy =
  (store: string) =>
  <A>(value: A | undefined, name: string): A => {
    if (value === undefined) throw new StartupError(`${store} is set up only in part: it also needs ${name}`);
    return value;
  };

const isAnySet = (...values: unknown[]): boolean => values.some((value) => value !== undefined);

async function tokenIn(file: string): Promise<Secret | undefined> {
  const token = unlessBlank(await readFile(file, 'utf8').catch(() => undefined));
  return token === undefined ? undefined : new Secret(token);
}

async function vaultOf(settings: Settings, exchange: JsonExchange): Promise<AssetStore[]> {
  const { vaultUrl, vaultFolders, vaultMount: mount, vaultNamespace: namespace, vaultToken, vaultTokenFile } = settings;
  if (!isAnySet(vaultUrl, vaultFolders, namespace, vaultToken, vaultTokenFile)) return [];
  const needed = neededBy('Vault');
  const [url, folders] = [needed(vaultUrl, '--vault-url'), needed(vaultFolders, '--vault-folders')];
  const token = () => (vaultTokenFile === undefined ? Promise.resolve(vaultToken) : tokenIn(vaultTokenFile));
  needed(await token(), 'a token, in GATEHOUSE_VAULT_TOKEN or in a readable --vault-token-file');

  const { VaultAssets } = await import('../../adapters/vault/vault-assets.js');
  return [new VaultAssets(exchange, { url, mount, namespace, folders, token })];
}

async function uipathOf(settings: Settings, exchange: JsonExchange, now: () => number): Promise<ExternalStores> {
  const { uipathUrl, uipathClientId, uipathClientSecret, uipathAssetFolders, uipathConnectionFolders } = settings;
  const folders = uipathAssetFolders ?? uipathConnectionFolders;
  if (!isAnySet(uipathUrl, uipathClientId, uipathClientSecret, folders)) return { assets: [], connections: undefined };
  const needed = neededBy('UiPath');
  const options = {
    url: needed(uipathUrl, '--uipath-url'),
    clientId: needed(uipathClientId, '--uipath-client-id'),
    clientSecret: needed(uipathClientSecret, 'GATEHOUSE_UIPATH_CLIENT_SECRET'),
    scope: settings.uipathScope,
  };
  needed(folders, '--uipath-asset-folders or --uipath-connection-folders');

  const { Tenant } = await import('../../adapters/uipath/tenant.js');
  const { OrchestratorAssets } = await import('../../adapters/uipath/orchestrator-assets.js');
  const { IntegrationService } = await import('../../adapters/uipath/integration-service.js');
  const tenant = new Tenant(exchange, options, now);
  return {
    assets: uipathAssetFolders ? [new OrchestratorAssets(tenant, uipathAssetFolders)] : [],
    connections: uipathConnectionFolders && new IntegrationService(tenant, uipathConnectionFolders),
  };
}

export function bindExternalStores(wiring: Wiring<Parts>): void {
  wiring.bind('externalStores', ['settings', 'operatorDispatcher', 'now'], async ({ settings, ...parts }) => {
    const inBoth = [...(settings.vaultFolders?.keys() ?? [])].find((key) => settings.uipathAssetFolders?.has(key));
    if (inBoth !== undefined) {
      throw new StartupError(
        `Folder ${inBoth} is in both --vault-folders and --uipath-asset-folders. Its assets can be in only one store`,
      );
    }
    const exchange = jsonExchange(parts.operatorDispatcher, settings.externalStoreTimeout);
    const { assets, connections } = await uipathOf(settings, exchange, parts.now);
    return { assets: [...(await vaultOf(settings, exchange)), ...assets], connections };
  });
}
