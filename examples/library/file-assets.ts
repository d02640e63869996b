// An asset store: each folder's assets are the fields of a JSON file that is named for the folder's key.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { assetHolding, type AssetStore } from 'a2a-gatehouse';

export function fileAssets(directory: string): AssetStore {
  const fileOf = (folderKey: string) => join(directory, `${folderKey}.json`);
  const serves = (folderKey: string) => existsSync(fileOf(folderKey));
  return {
    name: 'the asset files',
    serves,
    async read(folderKey, name) {
      if (!serves(folderKey)) return { outcome: 'missing' };
      let assets: Record<string, { password?: string } | null>;
      try {
        assets = JSON.parse(await readFile(fileOf(folderKey), 'utf8'));
      } catch {
        // The error would quote the file, and so its secrets.
        return { outcome: 'unavailable', problem: "the folder's file cannot be read as JSON" };
      }
      return Object.hasOwn(assets, name)
        ? assetHolding(assets[name]?.password ?? assets[name])
        : { outcome: 'missing' };
    },
  };
}
