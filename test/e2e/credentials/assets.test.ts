import { expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { header, newAsset, receivedBy, sentOnCall } from '../../support/credentials.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const asset = (fields?) => newAsset(scene.admin, scene.folder, fields);
const agentSending = (value) =>
  scene.newAgent({ agentCardJson: scene.upstream.card, headers: [header('X-Key', value)] });
const keySentTo = async (agent) => (await sentOnCall(scene.upstream, agent, scene.admin))['x-key'];

test.each([
  ['Text', 'plain text', 'plain text'],
  ['Secret', '$& and $1', '$& and $1'],
  ['Bool', false, 'false'],
  ['Integer', 0, '0'],
  ['Credential', { username: 'ada', password: 'hunter2' }, 'hunter2'],
  ['WindowsCredential', { username: 'CORP\\ada', password: 'hunter3' }, 'hunter3'],
])('a %s asset is sent as its value, and never shown', async (type, value, sent) => {
  const { reference, path } = await asset({ type, value });
  expect(await keySentTo(await agentSending(reference))).toBe(sent);
  expect((await scene.admin.get(path)).body).toMatchObject({ type, value: '****' });
});

test('references inside a value are resolved once, in any letter case, and stay readable', async () => {
  await asset({ name: 'First key', value: '%ASSETS/Second%' });
  await asset({ name: 'Second', value: 'two' });
  const agent = await agentSending('Bearer %assets/first KEY%:%ASSETS/Second%');
  expect(await keySentTo(agent)).toBe('Bearer %ASSETS/Second%:two');
  expect(agent.headers).toEqual([header('X-Key', 'Bearer %ASSETS/first KEY%:%ASSETS/Second%')]);
});

test('text beside a reference is masked, and is kept when sent back as shown', async () => {
  const { reference, value } = await asset();
  const agent = await agentSending(`hunter2:${reference}`);
  expect(agent.headers[0].value).toBe(`****${reference}`);
  expect((await scene.admin.patch(agent.path, { headers: agent.headers })).body.revision).toBe(1);
  expect(await keySentTo(agent)).toBe(`hunter2:${value}`);
  expectRefusal(
    await scene.admin.patch(agent.path, { headers: [header('X-Key', '****%ASSETS/Other%')] }),
    400,
    'INVALID_INPUT',
  );
});

test('a rotation names the agents that use the asset, and holds from the next call and across a restart', async () => {
  const { name, reference, value } = await asset();
  const [agent] = [await agentSending(reference), await agentSending('no reference')];
  const rotate = (value) => scene.admin.patch(`/folders/${scene.folder}/assets/${name}`, { value });
  expect(await keySentTo(agent)).toBe(value);
  expect((await rotate('new')).body).toMatchObject({ revision: 2, usedBy: [{ slug: agent.slug, isApproved: true }] });
  expect(await keySentTo(agent)).toBe('new');
  expect((await rotate('new')).body.revision).toBe(2);

  await scene.gateway.kill();
  await scene.gateway.start();
  expect(await keySentTo(agent)).toBe('new');
});

test.each([
  ['missing', undefined, 'no asset of that name'],
  ['a key-value list', { type: 'KeyValueList', value: [{ key: 'a', value: 'b' }] }, 'KeyValueList'],
  ['holding a line break', { value: 'a\r\nX-Other: b' }, 'line break'],
  ['too long for a header', { value: 'x'.repeat(9000) }, 'longer than'],
])('an asset that is %s fails a call and a card fetch, and the agent receives nothing', async (_, fields, cause) => {
  if (fields) await asset({ name: 'Key', ...fields });
  const agent = await agentSending('%ASSETS/Key%');
  expectRefusal(await call(agent.a2aUrl, scene.admin.token), 502, 'ASSET_UNAVAILABLE', 'Key', cause);
  const fetching = await scene.register({ agentCardUrl: scene.upstream.cardUrl, headers: agent.headers });
  expectRefusal(fetching, 502, 'ASSET_UNAVAILABLE', cause);
  expect(receivedBy(scene.upstream)).toEqual([]);
});

test("an asset of another folder is not the agent's", async () => {
  const { reference } = await newAsset(scene.admin, await scene.admin.newFolder());
  const agent = await agentSending(reference);
  expect(agent.warnings).toEqual([expect.stringContaining('which the folder does not have')]);
  expectRefusal(await call(agent.a2aUrl, scene.admin.token), 502, 'ASSET_UNAVAILABLE');
});

test('an asset is read as the caller, even when another has just used it', async () => {
  await scene.admin.post('/roles', { name: 'Caller', permissions: ['MCPServers.View'] });
  const [{ name, reference }, caller] = [await asset(), await scene.newUser('Caller')];
  const agent = await agentSending(reference);
  await keySentTo(agent);
  expectRefusal(await call(agent.a2aUrl, caller.token), 403, 'ASSET_FORBIDDEN', name, 'Assets.View');
  expect(scene.upstream.calls).toHaveLength(1);
});

test.each([
  [{ name: 'a/b' }, 'name must be'],
  [{ name: '100%' }, 'name must be'],
  [{ name: '..' }, 'name must be'],
  [{ value: '' }, 'value must be'],
  [{ type: 'Integer', value: 'hunter2' }, 'value must be a whole number'],
  [{ type: 'Credential', value: { password: 'hunter2' } }, 'value.username is required'],
  [{ type: 'KeyValueList', value: { a: ['hunter2'] } }, 'value must be'],
])('%j is refused without being echoed', async (fields, problem) => {
  const reply = await scene.admin.post(`/folders/${scene.folder}/assets`, {
    name: 'Key',
    type: 'Secret',
    value: 'hunter2',
    ...fields,
  });
  expectRefusal(reply, 400, 'INVALID_INPUT', problem);
  expect(reply.text).not.toContain('hunter2');
});

test('of concurrent assets with one name, one is made', async () => {
  const make = (name) => scene.admin.post(`/folders/${scene.folder}/assets`, { name, type: 'Text', value: 'x' });
  const replies = await Promise.all(['key', 'KEY', 'Key'].map(make));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
});

test('an Automation User sees assets and changes none', async () => {
  const [{ path }, user] = [await asset(), await scene.newUser('Automation User')];
  expect((await user.get(path)).status).toBe(200);
  expectRefusal(await user.post(`/folders/${scene.folder}/assets`), 403, 'PERMISSION_MISSING', 'Assets.Create');
  expectRefusal(await user.patch(path, { value: 'x' }), 403, 'PERMISSION_MISSING', 'Assets.Edit');
  expectRefusal(await user.delete(path), 403, 'PERMISSION_MISSING', 'Assets.Delete');
});
