import { expect, test } from 'vitest';
import { codeOf, rpc, V1 } from '../support/a2a.js';
import { eventually, useCallBed } from '../support/call-bed.js';
import { beginPost, readAll } from '../support/wire.js';

const MIB = 2 ** 20;
const bed = useCallBed({ flags: { 'max-request-bytes': '16MiB', 'max-held-bytes': '64MiB' } });

/** Alice asks for a listing of 15 MiB, which is complete before it is sent, and reads none of it. */
async function unreadListing(agent) {
  const task = await bed.giveTask(bed.alice, agent);
  bed.answerWith({ tasks: [{ ...task, metadata: { padding: 'x'.repeat(15 * MIB) } }] });
  const { upload, head } = beginPost(agent.a2aUrl, bed.alice.token, V1);
  upload.end(JSON.stringify(rpc('ListTasks', {})));
  return head;
}

test("a finished reply counts against its caller's share until it has been read", async () => {
  const unread = await unreadListing(bed.agent);
  const { upload, head } = beginPost(bed.agent.a2aUrl, bed.alice.token, { 'content-length': 12 * MIB });
  expect(codeOf(await readAll(await head))).toBe('CALLER_OVER_QUOTA');
  upload.destroy();

  expect((await readAll(unread)).isComplete).toBe(true);
  await eventually(bed.openCalls).toBe(0);
});

test('a finished reply that its caller does not read is dropped after the idle timeout', async () => {
  const unread = await unreadListing(await bed.newAgent({ timeouts: { idleMs: 2000 } }));
  await eventually(bed.openCalls).toBe(0);
  expect((await readAll(unread)).isComplete).toBe(false);
});

test("a large management request counts against its caller's share too, and a small one does not", async () => {
  const { upload } = beginPost(bed.agent.a2aUrl, bed.bob.token, { 'content-length': 16 * MIB });
  await eventually(bed.openCalls).toBe(1);
  const issue = (name) => bed.bob.post(`/users/${bed.bob.id}/tokens`, { name });
  expect(codeOf(await issue('x'.repeat(MIB)))).toBe('CALLER_OVER_QUOTA');
  expect((await issue('small')).status).toBe(201);

  upload.destroy();
  await eventually(bed.openCalls).toBe(0);
  expect(codeOf(await issue('x'.repeat(MIB)))).toBe('INVALID_INPUT');
});
