import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../adapters/cli/harness.js';
import { startGateway } from '../../support/gateway.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { scratchFile } from '../../support/scratch-file.js';
import { exported } from './exports.js';

const scene = useScene();
const verify = async (client, body?) => (await client.post('/audit/verify', body)).body;

async function ownGateway() {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  return gateway;
}

test('an auditor of one folder verifies, and keeps a checkpoint that covers the newest change', async () => {
  const [auditor, developer] = [await scene.newUser('Auditor'), await scene.newUser('Automation Developer')];
  const { checkpoint, events } = (await auditor.get('/audit/checkpoint')).body;
  await scene.newAgent();

  expect(await verify(auditor, { checkpoints: [checkpoint] })).toMatchObject({
    ok: true,
    events: events + 1,
    signedEvents: events + 1,
    witnessedEvents: events,
  });
  expectRefusal(await developer.post('/audit/verify'), 403, 'PERMISSION_MISSING', 'Audit.View');
  expectRefusal(await developer.get('/audit/checkpoint'), 403, 'PERMISSION_MISSING', 'Audit.View');
  expectRefusal(await auditor.post('/audit/verify', { checkpoints: [checkpoint.slice(0, -9)] }), 400, 'INVALID_INPUT');
  const forged = checkpoint.replace(` ${events} `, ' 1 ');
  expect((await verify(auditor, { checkpoints: [forged] })).problem).toContain('not signed by this installation');
});

test('an edit under a running gateway is found, named only to those who audit its folder, and never exported', async () => {
  const [auditor, agent] = [await scene.newUser('Auditor'), await scene.newAgent({ description: 'Honest' })];
  const stranger = await scene.admin.newUser(await scene.admin.newFolder(), ['Auditor']);
  await verify(auditor);
  const rewrite = (from, to) => scene.gateway.store.sql('UPDATE events SET text = replace(text, $1, $2)', from, to);
  await rewrite('Honest', 'Forged');

  const problem = expect.stringContaining(`Event 1 of stream agents-${scene.folder} does not match its hash`);
  expect(await verify(auditor)).toMatchObject({ ok: false, problem });
  expect(await verify(stranger)).toMatchObject({
    ok: false,
    problem: expect.stringContaining('outside what you audit'),
  });
  expectRefusal(await auditor.get('/audit/export'), 503, 'HISTORY_DAMAGED');
  expectRefusal(await auditor.get(`${agent.path}?revision=1`), 503, 'HISTORY_DAMAGED');
  await rewrite('Forged', 'Honest');
  expect((await verify(stranger)).ok).toBe(true);
});

test('an event that is kept out of the index is exported all the same, and verification says so', async () => {
  const agent = await scene.newAgent();
  await verify(scene.admin);
  const move = (to) =>
    scene.gateway.store.sql('UPDATE event_index SET folder_key = $1 WHERE subject_id = $2', to, agent.id);
  await move('');
  expect((await scene.admin.get(`/folders/${scene.folder}/history`)).text).not.toContain(agent.id);
  expect((await exported(scene.gateway, scene.admin, `folderKey=${scene.folder}`)).text).toContain(agent.id);
  expect((await verify(scene.admin)).problem).toContain('its index');
  await move(scene.folder);
});

test('a store that is set back is caught by whoever kept a checkpoint, and fails nobody who asks alongside', async () => {
  const gateway = await ownGateway();
  const { admin, store } = gateway;
  const { events } = (await admin.get('/audit/checkpoint')).body;
  const [{ turn, text }] = await store.sql('SELECT turn, text FROM bookmark');
  await admin.newFolder();
  const { checkpoint } = (await admin.get('/audit/checkpoint')).body;

  await store.sql('DELETE FROM events WHERE position > $1', events);
  await store.sql('DELETE FROM event_index WHERE sequence > $1', events);
  await store.sql('DELETE FROM checkpoints WHERE turn > $1', turn);
  await store.sql('UPDATE bookmark SET turn = $1, text = $2', turn, text);
  expect((await verify(admin)).problem).toContain('1 event is missing');

  await gateway.kill();
  await gateway.start();
  const kept = { checkpoints: [checkpoint] };
  const verdicts = await Promise.all([{}, kept, {}, kept, {}, kept].map((body) => verify(admin, body)));
  expect(verdicts.map(({ ok }) => ok)).toEqual([true, false, true, false, true, false]);
});

test('after a rotation, an export verifies with the key of its own time, and with no other', async () => {
  const gateway = await ownGateway();
  const cli = commandLine(gateway.url, gateway.adminToken);
  const saved = async (command) => {
    const file = scratchFile('output');
    writeFileSync(file, await cli.ok(command));
    return file;
  };
  const [oldExport, oldKey] = [await saved('audit export'), await saved('audit public-key')];
  await gateway.kill('SIGTERM');
  await gateway.offline(['key', 'rotate']);
  await gateway.start();
  const [newExport, newKey] = [await saved('audit export'), await saved('audit public-key')];

  const check = (file, key) => `audit verify --file ${file} --public-key ${key}`;
  await cli.ok(check(newExport, newKey));
  await cli.ok(check(oldExport, await saved('audit public-key --all')));
  expect(await cli.fails(check(oldExport, newKey))).toContain('audit public-key --all');
  expect(await cli.fails(check(newExport, oldKey))).toContain('not signed with that key');
});
