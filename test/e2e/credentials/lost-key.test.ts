import { expect, test } from 'vitest';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';
import { commandLine } from '../../adapters/cli/harness.js';
import { call } from '../../support/a2a.js';
import {
  authorize,
  embedWithClock,
  header,
  newAsset,
  newConnection,
  sentOnCall,
  startOAuthServer,
} from '../../support/credentials.js';
import { cardFor } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

test('after its sealing key is lost, each secret is marked and can be entered again', async () => {
  const ring = newRing();
  const keys = keyRingOf(ring);
  const { url, admin, folder, upstream, newAgent } = await embedWithClock({ keys });
  const oauth = await startOAuthServer();
  const asset = await newAsset(admin, folder);
  const tokenUrl = `${oauth.client.tokenUrl}?key=1`;
  const connection = await newConnection(admin, folder, { ...oauth.userClient, tokenUrl });
  await authorize(admin, connection);
  const headers = [header('X-Key', 'key'), header('X-Asset', asset.reference)];
  const agentCardJson = cardFor(`${upstream.origin}/rpc?code=1`);
  const agent = await newAgent({ agentCardJson, headers, connectionId: connection.id });
  const urls = { agentCardUrl: `${upstream.cardUrl}?code=2`, endpointUrl: `${upstream.origin}/rpc?code=3` };
  const fetched = await newAgent({ agentCardJson: undefined, ...urls });

  const isSealing = ({ use }) => use === 'seal';
  const remaining = [...ring.keys.filter((key) => !isSealing(key)), ...newRing().keys.filter(isSealing)];
  Object.assign(keys, keyRingOf({ ...ring, keys: remaining }));

  const things = [asset, connection, agent, fetched];
  const views = () => Promise.all(things.map(async ({ path }) => (await admin.get(path)).body));
  expect(await views()).toMatchObject([
    { needsReentry: true },
    { needsReentry: true, state: 'Failing' },
    { needsReentry: true, warnings: [expect.stringContaining('header X-Key'), expect.stringContaining('the card')] },
    { needsReentry: true, warnings: [expect.stringContaining('agentCardUrl'), expect.stringContaining('endpointUrl')] },
  ]);
  expect((await views())[2].headers).toEqual([{ ...header('X-Key', '****'), needsReentry: true }, headers[1]]);
  expectRefusal(await call(agent.a2aUrl, admin.token), 502, 'SECRET_LOST');
  const cli = commandLine(url, admin.token, { GATEHOUSE_FOLDER: folder });
  for (const command of ['asset list', 'connection list', 'agent list', `agent show ${agent.slug}`]) {
    expect(await cli.ok(command)).toContain('needs a secret entered again');
  }

  await admin.patch(asset.path, { value: asset.value });
  await admin.patch(agent.path, { agentCardJson, headers });
  await admin.patch(fetched.path, urls);
  const entered = await admin.patch(connection.path, { tokenUrl, clientSecret: oauth.client.clientSecret });
  expect(entered.body.state).toBe('RequiresAuthorization');
  await authorize(admin, connection);
  expect((await views()).filter((view) => view.needsReentry)).toEqual([]);
  expect(await sentOnCall(upstream, agent, admin)).toMatchObject({ 'x-key': 'key', 'x-asset': asset.value });
  await sentOnCall(upstream, fetched, admin);
  expect(upstream.calls.map(({ url }) => url)).toEqual(['/rpc?code=1', '/rpc?code=3']);
});
