import { isLeft } from 'fp-ts/lib/Either.js';
import type { FolderMap } from '../../application/ports/external-stores.js';
import { FolderKey } from '../../domain/names.js';
import { optional, setting } from './setting.js';
import { baseUrl, text, timeout, type SettingType } from './types.js';

const secureUrl: SettingType<string> = {
  placeholder: 'url',
  read(given) {
    const url = baseUrl.read(given);
    const { protocol, hostname } = new URL(url);
    if (protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return url;
    throw new Error('must be an https URL, since secrets cross it. Only a loopback address may use http');
  },
};

const vaultPath: SettingType<string> = {
  placeholder: 'path',
  read(given) {
    const path = given.replace(/^\/|\/$/g, '');
    if (path.split('/').every((segment) => /^(?!\.\.?$)[\w.@+=:~-]+$/.test(segment))) return path;
    throw new Error('takes Vault paths such as teams/sales: letters, digits and _.@+=:~-, with no . or .. as a part');
  },
};

function keyIn(given: string | undefined, problem: string): FolderKey {
  const key = FolderKey.decode(given);
  if (isLeft(key)) throw new Error(problem);
  return key.right;
}

const folderMap = (form: string, readPlace: (given: string) => string): SettingType<FolderMap> => ({
  placeholder: 'list',
  read(given) {
    const map = new Map<FolderKey, string>();
    for (const [, key, place = ''] of given.matchAll(/(?=[^\s,])([^\s,=]*)=?([^\s,]*)/g)) {
      const folderKey = keyIn(key, `is a comma list of FOLDER_KEY=${form}, in which a folder's key is its GUID`);
      if (map.has(folderKey)) throw new Error(`maps folder ${folderKey} twice`);
      map.set(folderKey, readPlace(place));
    }
    if (map.size === 0) throw new Error('maps no folder');
    return map;
  },
});

const uipathFolders = folderMap('UIPATH_FOLDER_KEY', (given) =>
  keyIn(given, 'must name each UiPath folder by its GUID'),
);

export const EXTERNAL_STORE_SETTINGS = {
  vaultUrl: optional(secureUrl, 'Address of HashiCorp Vault'),
  vaultFolders: optional(folderMap('PATH', vaultPath.read), 'Folders whose assets are in Vault, each as KEY=PATH'),
  vaultMount: setting(vaultPath, 'secret', "Where Vault's KV version 2 engine is mounted"),
  vaultNamespace: optional(vaultPath, 'Vault namespace of that engine'),
  // Its variable is also the `_FILE` form of the token's. As a setting it keeps the path, for the file to be read again.
  vaultTokenFile: optional(text('file'), 'File with the Vault token, read again at every request'),

  uipathUrl: optional(secureUrl, 'Address of a UiPath tenant, ending in /organization/tenant'),
  uipathClientId: optional(text('id'), "Id of the gateway's external application in UiPath"),
  uipathScope: setting(text('scopes'), 'OR.Default', 'Scopes that the application asks for'),
  uipathAssetFolders: optional(uipathFolders, 'Folders whose assets are in Orchestrator, each as KEY=UIPATH_KEY'),
  uipathConnectionFolders: optional(uipathFolders, 'Folders that may use Integration Service, each as KEY=UIPATH_KEY'),

  externalStoreTimeout: setting(timeout(), '10s', 'Time for one request to Vault or UiPath'),
};

export const EXTERNAL_STORE_SECRETS = ['vaultToken', 'uipathClientSecret'] as const;
