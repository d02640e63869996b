import { expect, onTestFinished, test } from 'vitest';
import { rpc } from '../../support/a2a.js';
import { startGateway } from '../../support/gateway.js';
import { deploy, talk } from '../../support/inbound.js';
import { expectRefusal } from '../../support/scene.js';
import { failed, succeeded } from './used.js';

const VERIFY = ['audit', 'verify'];

async function started() {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  const ada = talk(await deploy(gateway.admin, await gateway.admin.newFolder()), gateway.admin);
  await gateway.kill('SIGTERM');
  const [bookmark] = await gateway.store.sql('SELECT turn, text FROM bookmark');
  await gateway.start();
  return { gateway, ada, bookmark, sql: gateway.store.sql };
}

test('what a start reads does not grow with the conversations', async () => {
  const { gateway, ada, bookmark, sql } = await started();
  const indexed = () => sql('SELECT count(*) AS count FROM event_index');
  const before = await indexed();
  await Promise.all(Array.from({ length: 50 }, () => ada.say('hi')));
  await gateway.kill('SIGTERM');
  const [{ text }] = await sql('SELECT text FROM bookmark');
  // Its counts have gained digits, but less than one id would take.
  expect([text.length - bookmark.text.length < 36, await indexed()]).toEqual([true, before]);
});

test('an event cut from a conversation is noticed, also before a checkpoint covers it, and harms no other', async () => {
  const { gateway, ada, bookmark, sql } = await started();
  const [{ id, contextId }, other] = [await ada.say('first'), await ada.say('other')];
  await ada.say('second', { contextId });
  await gateway.kill();
  await sql('DELETE FROM events WHERE stream = $1 AND revision = 2', `conversation-${id}`);
  await sql('UPDATE bookmark SET turn = $1, text = $2', bookmark.turn, bookmark.text);
  expect(failed(await gateway.offline(VERIFY))).toContain(`Event 3 of stream conversation-${id} does not follow`);

  await gateway.start();
  expectRefusal(await ada.post(rpc('tasks/get', { id })), 503, 'HISTORY_DAMAGED');
  expect(await ada.history(other.id)).toEqual(['other', 'other']);
  await gateway.kill('SIGTERM');
  succeeded(await gateway.offline(['store', 'rebuild', '--accept-loss']));
  succeeded(await gateway.offline(VERIFY));
});

test('a message that is swapped, and an ending that is dropped, are noticed', async () => {
  const { gateway, ada, sql } = await started();
  const { id } = await ada.say('first');
  await ada.cancel(id);
  await ada.say('other');
  await gateway.kill('SIGTERM');
  const [first, second] = await sql(`SELECT id, bytes FROM sealed_values WHERE owner = $1 AND id NOT LIKE '%/%'`, id);
  const put = ({ bytes }) => sql('UPDATE sealed_values SET bytes = $1 WHERE id = $2', Buffer.from(bytes), first.id);
  await put(second);
  expect(failed(await gateway.offline(VERIFY))).toContain('a message that has been altered or swapped');
  await put(first);
  await sql('DELETE FROM events WHERE stream = $1 AND revision = 3', `conversation-${id}`);
  expect(failed(await gateway.offline(VERIFY))).toContain('1 event is missing');
});
