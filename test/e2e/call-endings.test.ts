import { describe, expect, test } from 'vitest';
import { rpc, sendMessage, sseEvent } from '../support/a2a.js';
import { eventually, resultOf, useCallBed } from '../support/call-bed.js';
import { cardFor, sendJson } from '../support/mock-agent.js';
import { beginPost, readAll } from '../support/wire.js';

const bed = useCallBed({ flags: { 'shutdown-grace': '10m' } });

async function expectEnded(stream, code) {
  expect(await stream.rest()).toEqual({ text: expect.stringContaining(code), isComplete: false });
  expect(await stream.agentIsLeft).toBe(true);
}

async function expectAlive(stream) {
  stream.source.end(sseEvent('the last word'));
  expect(await stream.rest()).toEqual({ text: expect.stringContaining('the last word'), isComplete: true });
}

const membership = ({ id }) => `/folders/${bed.folder}/members/${id}`;
const revoke = ({ id, tokenId }) => bed.admin.delete(`/users/${id}/tokens/${tokenId}`);

describe('a change that would refuse a new call', () => {
  const only10 = () => ({ agentCardJson: cardFor(`${bed.upstream.origin}/rpc`, ['1.0']) });

  test.each([
    ['TOKEN_INVALID', revoke],
    ['IDENTITY_DISABLED', (user) => bed.admin.patch(`/users/${user.id}`, { isActive: false })],
    ['PERMISSION_MISSING', (user) => bed.admin.put(membership(user), { roles: [] })],
    ['NO_FOLDER_ACCESS', (user) => bed.admin.delete(membership(user))],
    ['AGENT_INACTIVE', (_, agent) => bed.edit(agent, { isActive: false })],
    ['AGENT_NOT_FOUND', (_, agent) => bed.admin.delete(agent.path)],
    ['VERSION_NOT_SUPPORTED', (_, agent) => bed.edit(agent, only10())],
  ])('with %s ends the matching stream, and no other', async (code, change) => {
    const [user, agent] = [await bed.admin.newUser(bed.folder), await bed.newAgent()];
    const [matching, other] = [await bed.openStream(user, agent), await bed.openStream(bed.bob)];
    await change(user, agent);
    matching.source.write(sseEvent('too late'));
    await expectEnded(matching, code);
    expect((await matching.rest()).text).not.toContain('too late');
    await expectAlive(other);
  });

  test("ends a stream on another's task when tasks become private, and not one on the caller's own", async () => {
    const agent = await bed.newAgent({ tasks: 'shared' });
    const subscribe = rpc('tasks/resubscribe', { id: (await bed.giveTask(bed.alice, agent)).id });
    const own = await bed.openStream(bed.alice, agent, subscribe);
    const others = await bed.openStream(bed.bob, agent, subscribe);
    await bed.edit(agent, { tasks: 'private' });
    await expectEnded(others, 'TASK_NOT_FOUND');
    await expectAlive(own);
  });

  test('ends a call that is waiting for its reply, and one that is still being sent', async () => {
    const [user, arrival] = [await bed.admin.newUser(bed.folder), bed.nextCall()];
    const [waiting, sending] = [bed.call(user), beginPost(bed.agent.a2aUrl, user.token)];
    await arrival;
    await eventually(bed.openCalls).toBe(2);
    await revoke(user);
    sending.upload.end(JSON.stringify(sendMessage()));
    expect([(await waiting).status, (await readAll(await sending.head)).status]).toEqual([401, 401]);
    expect(bed.upstream.calls).toHaveLength(1);
  });
});

test('a stream outlives the expiry of its token, and a change that refuses nothing', async () => {
  const [agent, expiresAt] = [await bed.newAgent(), new Date(Date.now() + 3000).toISOString()];
  const { body: brief } = await bed.admin.post(`/users/${bed.alice.id}/tokens`, { name: 'brief', expiresAt });
  const stream = await bed.openStream(brief, agent);
  await eventually(async () => (await bed.gateway.as(brief.token).get('/me')).status).toBe(401);
  await bed.edit(agent, { description: 'Edited meanwhile' });
  await expectAlive(stream);
});

describe('at shutdown', () => {
  test('open calls finish and are traced, while new connections are refused', async () => {
    const [stream, arrival] = [await bed.openStream(bed.alice), bed.nextCall()];
    const waiting = bed.call(bed.alice);
    const source = await arrival;
    const exit = bed.gateway.kill('SIGTERM');
    for (const { url } of bed.gateway.nodes)
      await eventually(() => fetch(`${url}/healthz`).catch(({ cause }) => cause.code)).toBe('ECONNREFUSED');

    sendJson(source, resultOf('done'));
    expect((await waiting).body.result).toBe('done');
    await expectAlive(stream);
    expect(await exit).toBe(0);

    await bed.gateway.start({ 'shutdown-grace': '100ms' });
    expect(await bed.lastTrace()).toMatchObject({ taskId: stream.task.id, outcome: 'OK' });
  });

  test('a stream that outlasts the grace period is broken off, and told why', async () => {
    await bed.gateway.kill();
    await bed.gateway.start({ 'shutdown-grace': '100ms' });
    const stream = await bed.openStream(bed.alice);
    const [code] = await Promise.all([bed.gateway.kill('SIGTERM'), expectEnded(stream, 'SHUTTING_DOWN')]);
    expect(code).toBe(0);
  });
});
