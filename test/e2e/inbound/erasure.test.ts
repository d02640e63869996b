import { expect, onTestFinished, test, vi } from 'vitest';
import { rpc } from '../../support/a2a.js';
import { startGateway } from '../../support/gateway.js';
import { deploy, saying, startModel, talk } from '../../support/inbound.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const valuesOf = (taskId, { store } = scene.gateway) =>
  store.sql('SELECT id, bytes FROM sealed_values WHERE owner = $1', taskId);
const untilErased = (taskId, gateway?) =>
  vi.waitFor(async () => expect(await valuesOf(taskId, gateway)).toEqual([]), { timeout: 20_000, interval: 300 });
const historyOf = async (taskId, client = scene.admin) =>
  (await client.get(`/folders/${scene.folder}/conversations/${taskId}/history`)).body.items;
const expectGone = async (caller, id) =>
  expectRefusal(await caller.post(rpc('tasks/get', { id })), 200, 'TASK_NOT_FOUND');

test('what is said is sealed; once it is erased not even the sealed bytes remain, and the history verifies', async () => {
  const [agent, user] = [await deploy(scene.admin, scene.folder), await scene.newUser()];
  const ada = talk(agent, user);
  const opening = saying('marker-of-the-message', { messageId: 'marker-of-its-id' });
  const { id, contextId } = await ada.ask(opening);
  await ada.say('long '.repeat(5000), { contextId });
  const kept = await ada.say('kept');
  const values = await valuesOf(id);
  // Whatever is left to decrypt, or to hold a guess against.
  const traces = values.map((value) => (value.id.includes('/') ? value.id : Buffer.from(value.bytes).subarray(16, 48)));
  const found = async (sought) => {
    const stored = await scene.gateway.stored();
    return sought.filter((each) => stored.includes(each)).length;
  };
  expect([await found(traces), await found(['marker-of']), scene.gateway.output.includes('marker-of')]).toEqual([
    6,
    0,
    false,
  ]);

  expect((await user.post('/erasures', { taskId: id })).body.conversations).toBe(1);
  expect(await found(traces)).toBe(0);
  await expectGone(ada, id);
  expect((await ada.list()).tasks.map((task) => task.id)).toEqual([kept.id]);
  expect([(await ada.ask(opening)).id, (await ada.say('anew', { contextId })).id]).not.toContain(id);

  const auditor = await scene.newUser('Auditor');
  const events = await historyOf(id, auditor);
  expect(events.map(({ type }) => type)).toEqual([
    'ConversationStarted',
    'ReplyGiven',
    'MessageReceived',
    'ReplyGiven',
    'ConversationErased',
  ]);
  expect(events.at(-1)).toMatchObject({ actor: { id: user.id }, details: { reason: 'ordered' } });
  expect((await scene.admin.get(`/history?type=ErasureOrdered&actorId=${user.id}`)).body.items).toHaveLength(1);
  expect((await scene.gateway.offline(['audit', 'verify'])).code).toBe(0);
});

test("all of one person's go at once, a turn under way included, and nobody else's", async () => {
  const [model, user] = [await startModel(), await scene.newUser()];
  const agents = [
    await deploy(scene.admin, scene.folder),
    await deploy(scene.admin, scene.folder, { runtime: model.runtime }),
  ];
  const stalled = model.stall();
  const tasks = [
    await talk(agents[0], user).say('1'),
    await talk(agents[0], user).say('2'),
    await talk(agents[1], user).begin('3'),
  ];
  const others = await talk(agents[0], scene.admin).say('mine');
  const { closed } = await stalled;

  expect((await scene.admin.post('/erasures', { identityId: user.id })).body.conversations).toBe(3);
  await closed;
  for (const { id } of tasks) expect(await valuesOf(id)).toEqual([]);
  expect(await talk(agents[0], scene.admin).history(others.id)).toEqual(['mine', 'mine']);
});

test("erasing or listing another's takes a permission, and an auditor can list and not erase", async () => {
  const [agent, user] = [await deploy(scene.admin, scene.folder), await scene.newUser()];
  const { id: taskId } = await talk(agent, user).say('hi');
  const [member, auditor, developer] = [
    await scene.newUser('Automation User'),
    await scene.newUser('Auditor'),
    await scene.newUser('Automation Developer'),
  ];
  const elsewhere = await scene.admin.newFolder();
  const outsider = await scene.admin.newUser(elsewhere, ['Folder Administrator']);
  const listing = `${agent.path}/conversations?identityId=${user.id}`;

  expectRefusal(await member.get(listing), 403, 'PERMISSION_MISSING');
  expect((await auditor.get(listing)).body.items).toMatchObject([{ taskId, state: 'input-required' }]);
  expectRefusal(await outsider.get(`/folders/${elsewhere}/conversations/${taskId}/history`), 404, 'NOT_FOUND');
  expectRefusal(await outsider.post('/erasures', { taskId }), 404, 'NOT_FOUND');
  for (const who of [member, auditor])
    expectRefusal(await who.post('/erasures', { taskId }), 403, 'PERMISSION_MISSING');
  expectRefusal(await developer.post('/erasures', { identityId: user.id }), 403, 'PERMISSION_MISSING', 'Tenant.Manage');
  expectRefusal(await developer.post('/erasures', {}), 400, 'INVALID_INPUT');
  const { adminToken } = (await scene.admin.post('/tenants', { name: 'other' })).body;
  for (const body of [{ taskId }, { identityId: user.id }]) {
    expectRefusal(await scene.gateway.as(adminToken, 'default/other').post('/erasures', body), 404, 'NOT_FOUND');
  }
  expect(await valuesOf(taskId)).toHaveLength(3);
  expect((await developer.post('/erasures', { taskId })).status).toBe(201);
});

test("a deployment's conversations and key go with it", async () => {
  const model = await startModel();
  const agent = await deploy(scene.admin, scene.folder, { runtime: { ...model.runtime, apiKey: 'key' } });
  const { id } = await talk(agent, scene.admin).say('hi');
  await scene.admin.delete(agent.path);
  expect(await valuesOf(`deployment-${agent.id}`)).toEqual([]);
  await untilErased(id);
  expect((await historyOf(id)).at(-1).details).toEqual({ reason: 'deployment removed' });
});

test('an erasure that a crash cut short is finished at the next start', async () => {
  const [agent, user] = [await deploy(scene.admin, scene.folder), await scene.newUser()];
  const { id } = await talk(agent, user).say('hi');
  // Its last steps cannot be taken while the table is away.
  const { sql } = scene.gateway.store;
  await sql('ALTER TABLE slots RENAME TO away');
  expect((await user.post('/erasures', { identityId: user.id })).status).toBe(503);
  await scene.gateway.kill();
  await sql('ALTER TABLE away RENAME TO slots');
  expect(await valuesOf(id)).toHaveLength(3);

  await scene.gateway.start();
  await untilErased(id);
  await vi.waitFor(
    async () =>
      expect((await scene.admin.get(`/history?type=ErasureCompleted&actorId=${user.id}`)).body.items).toHaveLength(1),
    10_000,
  );
});

test('under a retention, a conversation goes once it has been idle for that long', async () => {
  const gateway = await startGateway({ flags: { 'conversation-retention': '1h' } });
  onTestFinished(gateway.stop);
  const ada = talk(await deploy(gateway.admin, await gateway.admin.newFolder()), gateway.admin);
  const { id } = await ada.say('hi');
  await gateway.kill('SIGTERM');
  // The list is not believed: this one only seems old.
  await gateway.store.sql('UPDATE conversations SET updated_at = 5');
  await gateway.start();
  expect(await ada.history(id)).toEqual(['hi', 'hi']);

  await gateway.kill('SIGTERM');
  await gateway.start({ 'conversation-retention': '1s' });
  await untilErased(id, gateway);
  await expectGone(ada, id);
});
