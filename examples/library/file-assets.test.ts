import { equal } from 'node:assert';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { assetStoreContract, startScriptedAgent, startTestGateway, type AssetBed } from 'a2a-gatehouse/testing';
import { fileAssets } from './file-assets.js';

function newStore() {
  const directory = mkdtempSync(join(tmpdir(), 'assets-'));
  const fileOf = (folderKey: string) => join(directory, `${folderKey}.json`);
  return {
    store: fileAssets(directory),
    read: (folderKey: string): object => JSON.parse(readFileSync(fileOf(folderKey), 'utf8')),
    write: (folderKey: string, assets: object) => writeFileSync(fileOf(folderKey), JSON.stringify(assets)),
    close: () => rmSync(directory, { recursive: true }),
  };
}

assetStoreContract(test, (folderKeys): AssetBed => {
  const files = newStore();
  for (const folderKey of folderKeys) files.write(folderKey, {});
  return {
    ...files,
    put: (folder, name, _type, value) => files.write(folder, { ...files.read(folder), [name]: value }),
  };
});

test('an agent gets a header from the file', async (t) => {
  const files = newStore();
  const { admin, folderKey, close } = await startTestGateway({ adapters: { assetStore: files.store } });
  const weather = await startScriptedAgent(['Rain.']);
  for (const end of [close, weather.close, files.close]) t.after(end);
  files.write(folderKey, { WeatherKey: 'from-the-file' });

  const headers = [{ name: 'X-Api-Key', value: '%ASSETS/WeatherKey%' }];
  const body = { slug: 'weather', agentCardUrl: weather.url, headers };
  const agent = await admin.send('registerAgent', { params: { folderKey }, body });
  equal((await admin.call(agent, 'Will it rain?')).text, 'Rain.');
  equal(weather.headers[0]?.['x-api-key'], 'from-the-file');
});
