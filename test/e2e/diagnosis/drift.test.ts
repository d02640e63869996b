import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { commandLine } from '../../adapters/cli/harness.js';
import { anotherServer, attach, newConnection, startTokenEndpoint } from '../../support/credentials.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const KEY = { headers: [{ name: 'X-Key', value: 'hunter2' }] };
const dryRun = (agent, client = scene.admin, body = {}, headers = {}) =>
  client.post(`${agent.path}/refresh`, { dryRun: true, ...body }, headers);
const NONE = { changes: [], omittedChanges: 0, originsToConfirm: [], refusal: null, detachedConnections: 0 };

test('a dry run shows what would change, and stores nothing', async () => {
  const { upstream, admin } = scene;
  const agent = await scene.newAgent();
  expect((await dryRun(agent)).body.drift).toEqual(NONE);

  const [old, url] = [upstream.card, `${upstream.origin}/v2`];
  const skills = [{ ...old.skills[0], description: 'Says it twice' }, { id: 'never-stored' }];
  upstream.card = { ...cardFor(url, ['0.3']), version: '2.0.0', skills };
  const { body } = await dryRun(agent);
  expect(body.drift.changes.map(({ of, name, change, before, after }) => [of, name, change, before, after])).toEqual([
    ['version', '1.0', 'removed', old.url, null],
    ['endpoint', '0.3', 'changed', old.url, url],
    ['skill', 'echo.description', 'changed', 'Repeats things', 'Says it twice'],
    ['skill', 'never-stored', 'added', null, { id: 'never-stored' }],
    ['field', 'version', 'changed', '1.0.0', '2.0.0'],
    ['field', 'url', 'changed', old.url, url],
    ['field', 'supportedInterfaces', 'removed', old.supportedInterfaces, null],
  ]);
  expect((await admin.get(agent.path)).body).toMatchObject({ revision: 1, publishedCard: old });
  expect((await scene.gateway.stored()).includes('never-stored')).toBe(false);

  expect((await admin.post(`${agent.path}/refresh`, { dryRun: false })).body.revision).toBe(2);
  expect((await dryRun(agent)).body.drift).toEqual(NONE);
});

test('a dry run foretells the confirmation, the refusal and the detachments of the real refresh', async () => {
  const [elsewhere, tokens] = [await anotherServer(), await startTokenEndpoint()];
  const [setter, colleague] = [
    await scene.newUser('Automation Developer'),
    await scene.newUser('Automation Developer'),
  ];
  const agent = await scene.newAgent(KEY, setter);
  await attach(setter, agent, await newConnection(setter, scene.folder, { ...tokens.client(), personal: true }));
  scene.upstream.card = elsewhere.card;

  const needed = { originsToConfirm: [elsewhere.origin], refusal: null, detachedConnections: 1 };
  expect((await dryRun(agent, setter)).body.drift).toMatchObject(needed);
  expect((await dryRun(agent, setter, { confirmOrigin: true })).body).toMatchObject({
    revision: 1,
    drift: { ...needed, originsToConfirm: [] },
  });
  const { refusal } = (await dryRun(agent, colleague)).body.drift;
  expectRefusal(
    await colleague.post(`${agent.path}/refresh`, { confirmOrigin: true }),
    403,
    refusal.code,
    refusal.message,
  );
  expect([...elsewhere.gets, ...elsewhere.calls]).toEqual([]);

  scene.upstream.card = cardFor(`${scene.gateway.url}/loop`);
  expect((await dryRun(agent)).body.drift.refusal.code).toBe('ADDRESS_IS_GATEWAY');
});

test('a dry run that cannot compare fails as the refresh would', async () => {
  const agent = await scene.newAgent();
  expectRefusal(await dryRun(agent, await scene.newUser('Auditor', 'Automation User')), 403, 'PERMISSION_MISSING');
  expectRefusal(await dryRun(agent, scene.admin, {}, { 'if-match': '"7"' }), 412, 'STALE_REVISION');
  expectRefusal(await dryRun(await scene.newAgent({ agentCardJson: scene.upstream.card })), 409, 'CARD_HAS_NO_URL');
  scene.upstream.onGet = (_, response) => response.writeHead(500).end();
  expectRefusal(await dryRun(agent), 502, 'CARD_FETCH_FAILED');
});

test('agent drift checks each folder that the caller may edit in, and fails on drift or a failed check', async () => {
  const { admin, upstream } = scene;
  const [user, other] = [await scene.newUser('Automation Developer'), await anotherServer()];
  const [second, readOnly] = [await admin.newFolder(), await admin.newFolder()];
  await admin.put(`/folders/${second}/members/${user.id}`, { roles: ['Automation Developer'] });
  await admin.put(`/folders/${readOnly}/members/${user.id}`, { roles: ['Automation User'] });
  await scene.newAgent({ slug: 'steady' });
  await scene.newAgent({ slug: 'pasted', agentCardJson: upstream.card });
  await admin.newAgent(second, { slug: 'moving', agentCardUrl: other.cardUrl, ...KEY });
  await admin.newAgent(readOnly, { slug: 'not-mine', agentCardUrl: other.cardUrl });
  const cli = commandLine(scene.gateway.url, user.token);
  const results = (checks) => Object.fromEntries(checks.map(({ slug, result }) => [slug, result]));
  expect(results(await cli.json('agent drift'))).toEqual({ steady: 'same', pasted: 'skipped', moving: 'same' });

  other.card = { ...upstream.card, description: 'Clears\u001b[2J the screen\u009b' };
  const drifted = await cli.run('agent drift');
  expect([drifted.code, drifted.stderr]).toEqual([
    1,
    'gatehouse: Of 3 agents, 1 drifted and 0 could not be checked.\n',
  ]);
  expect(drifted.stdout).toMatch(/pasted +skipped +Its card was pasted/);
  expect(drifted.stdout).toContain(`endpoint 1.0 changed: "${other.origin}/rpc" → "${upstream.origin}/rpc"`);
  expect(drifted.stdout).toContain(`A refresh needs --confirm-origin ${upstream.origin}`);
  expect(drifted.stdout).toContain('A refresh would be refused');
  expect(drifted.stdout).not.toMatch(/[^\n\P{Cc}]/u);
  expect(await cli.ok(`agent refresh moving --dry-run --folder ${second}`)).toContain('field description changed');

  upstream.onGet = (_, response) => response.writeHead(500).end();
  const failed = await cli.run(`agent drift --json --folder ${scene.folder}`);
  expect([failed.code, results(JSON.parse(failed.stdout))]).toEqual([1, { steady: 'failed', pasted: 'skipped' }]);
  expect(await cli.fails(`agent drift --folder ${readOnly}`)).toContain('MCPServers.Edit');
});

test('agent drift fetches no more cards at once than it is told to', async () => {
  for (let count = 0; count < 6; count++) await scene.newAgent();
  let [open, most] = [0, 0];
  scene.upstream.onGet = async (_, response) => {
    most = Math.max(most, ++open);
    await sleep(100);
    open--;
    sendJson(response, scene.upstream.card);
  };
  await commandLine(scene.gateway.url, scene.admin.token).ok(`agent drift --concurrency 2 --folder ${scene.folder}`);
  expect([scene.upstream.gets.length, most <= 2]).toEqual([12, true]);
});
