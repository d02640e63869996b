import { expect, test } from 'vitest';
import { call, codeOf, fetchCard, rpc } from '../../support/a2a.js';
import { exchangeSecret, unique } from '../../support/api.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { cardFor } from '../../support/mock-agent.js';
import { behindRelay, connectRelay, newRelay, NO_DIRECT_WAY } from '../../support/relay.js';
import { expectRefusal } from '../../support/scene.js';

const bed = useCallBed(NO_DIRECT_WAY);

const register = (admin, folder, fields) =>
  admin.post(`/folders/${folder}/agents`, { slug: unique('agent'), name: unique('Agent'), ...fields });

async function expectEnded(stream) {
  expect(await stream.rest()).toEqual({ text: expect.stringContaining('RELAY_NOT_ALLOWED'), isComplete: false });
  expect(await stream.agentIsLeft).toBe(true);
}

test('an agent that the guard refuses is registered, called and refreshed through a relay', async () => {
  expectRefusal(await bed.call(bed.alice), 502, 'AGENT_GUARDED');
  const { relay } = await behindRelay(bed);
  const agent = await bed.newAgent({ agentCardJson: undefined, agentCardUrl: bed.upstream.origin, relayId: relay.id });
  expect(agent).toMatchObject({ connectionType: 'relay', relayId: relay.id, warnings: [] });
  expect((await bed.giveTask(bed.alice, agent)).kind).toBe('task');
  expect(bed.upstream.calls[0].headers.host).toBe(bed.upstream.host);
  expect((await bed.admin.post(`${agent.path}/refresh`, {})).status).toBe(200);

  // The relay's connections are in a pool by now, and the guard is back as soon as the route is direct.
  await bed.edit(agent, { relayId: null });
  expectRefusal(await bed.call(bed.alice, undefined, {}, agent), 502, 'AGENT_GUARDED');
  expectRefusal(await bed.admin.post(`${agent.path}/refresh`, {}), 502, 'CARD_FETCH_FAILED', '--allow-private');
});

test('token endpoints and hooks are dialled from the gateway, though the client would allow them', async () => {
  const { relay } = await behindRelay(bed);
  const client = {
    kind: 'client-credentials',
    tokenUrl: `${bed.upstream.origin}/token`,
    clientId: 'a',
    clientSecret: 'b',
  };
  const { body: connection } = await bed.admin.post(`/folders/${bed.folder}/connections`, {
    name: unique('c'),
    ...client,
  });
  const hook = { name: 'hook', check: 'hook', url: `${bed.upstream.origin}/hook`, action: 'block' };
  for (const fields of [{ connectionId: connection.id }, { guardrails: [hook] }]) {
    const agent = await bed.newAgent({ relayId: relay.id, ...fields });
    expect((await bed.call(bed.alice, undefined, {}, agent)).status).toBeGreaterThan(400);
    expect(JSON.stringify(await bed.lastTrace(agent))).toContain('--allow-private');
  }
  expect(bed.upstream.calls).toEqual([]);
});

test('a relay shows whether it is online, and when it was last heard from', async () => {
  const relay = await newRelay(bed.admin, bed.folder);
  expect(relay).toMatchObject({ isOnline: false, clients: 0, lastContactAt: null, folderKeys: [bed.folder] });
  const since = Date.now();
  const client = await connectRelay(bed.gateway.url, relay, [bed.upstream.origin]);
  expect(await relay.state()).toMatchObject({ isOnline: true, clients: 1 });
  await client.kill();
  await eventually(relay.state).toMatchObject({ isOnline: false, clients: 0 });
  expect(Date.parse((await relay.state()).lastContactAt)).toBeGreaterThanOrEqual(since);
});

test('only administrators change relays, and editors see those that they could use', async () => {
  const other = await bed.admin.newFolder();
  const [ours, theirs] = [await newRelay(bed.admin, bed.folder, other), await newRelay(bed.admin, other)];
  const editor = await bed.admin.newUser(bed.folder, ['Folder Administrator']);
  for (const reply of [
    await editor.post('/relays', { name: 'Mine', folderKeys: [bed.folder] }),
    await editor.patch(theirs.path, { folderKeys: [bed.folder] }),
    await editor.post(`${ours.path}/rotate`),
    await editor.delete(ours.path),
  ]) {
    expectRefusal(reply, 403, 'PERMISSION_MISSING', 'Tenant.Manage');
  }
  expect((await editor.get(ours.path)).body.folderKeys).toEqual([bed.folder]);
  expectRefusal(await editor.get(theirs.path), 404, 'NOT_FOUND');
  expect((await editor.get('/relays')).text).not.toContain(theirs.id);
  expect((await bed.alice.get('/relays')).body.items).toEqual([]);
  expectRefusal(await bed.admin.patch(theirs.path, { name: ours.name }), 409, 'NAME_TAKEN');
  expectRefusal(await bed.admin.patch(theirs.path, { folderKeys: [ours.id] }), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await bed.admin.patch(theirs.path, { name: 'x' }, { 'if-match': '7' }), 412, 'STALE_REVISION');
});

test('a new token, which can read what the relay carries, takes Secrets.Send', async () => {
  const [relay, manager, role] = [await newRelay(bed.admin, bed.folder), await bed.admin.newUser(), unique('role')];
  await bed.admin.post('/roles', { name: role, permissions: ['Tenant.Manage'] });
  await bed.admin.put(`/members/${manager.id}`, { roles: [role] });
  expectRefusal(await manager.post(`${relay.path}/rotate`), 403, 'PERMISSION_MISSING', 'Secrets.Send');
  expect((await manager.delete(relay.path)).status).toBe(204);
});

test('a relay cannot be used from another folder or tenant', async () => {
  const { relay } = await behindRelay(bed);
  const name = unique('tenant');
  const { body: tenant, text } = await bed.admin.post('/tenants', { name });
  expect(tenant.adminToken, text).toBeDefined();
  const stranger = bed.gateway.as(tenant.adminToken, `default/${name}`);
  bed.upstream.gets.length = 0;

  for (const admin of [bed.admin, stranger]) {
    const folder = await admin.newFolder();
    for (const card of [{ agentCardUrl: bed.upstream.cardUrl }, { agentCardJson: bed.upstream.card }]) {
      expectRefusal(await register(admin, folder, { ...card, relayId: relay.id }), 403, 'RELAY_NOT_ALLOWED');
    }
    const direct = await admin.newAgent(folder, { agentCardJson: bed.upstream.card });
    expectRefusal(await admin.patch(direct.path, { relayId: relay.id }), 403, 'RELAY_NOT_ALLOWED');
  }
  expectRefusal(await stranger.delete(relay.path), 404, 'NOT_FOUND');
  expect(bed.upstream.gets).toEqual([]);
});

test("taking a folder off a relay ends that folder's calls, and no other's", async () => {
  const { relay } = await behindRelay(bed);
  const other = await bed.admin.newFolder();
  await bed.admin.patch(relay.path, { folderKeys: [bed.folder, other] });
  const fields = { relayId: relay.id, agentCardJson: undefined, agentCardUrl: bed.upstream.cardUrl };
  const [agent, moved, kept] = [
    await bed.newAgent(fields),
    await bed.newAgent(fields),
    await bed.newAgent(fields, other),
  ];
  const ending = [await bed.openStream(bed.alice, agent), await bed.openStream(bed.alice, moved)];
  const lasting = await bed.openStream(bed.admin, kept);
  await bed.edit(moved, { relayId: null });

  await bed.admin.patch(relay.path, { folderKeys: [other] });
  for (const stream of ending) await expectEnded(stream);
  bed.upstream.calls.length = bed.upstream.gets.length = 0;
  expectRefusal(await bed.call(bed.alice, undefined, {}, agent), 403, 'RELAY_NOT_ALLOWED');
  expectRefusal(await bed.admin.post(`${agent.path}/refresh`, {}), 403, 'RELAY_NOT_ALLOWED');
  expectRefusal(
    await bed.admin.post(`${moved.path}/rollback`, { revision: 1, confirmOrigin: true }),
    403,
    'RELAY_NOT_ALLOWED',
  );
  expect((await bed.admin.post(`${agent.path}/test`)).body.steps[0]).toMatchObject({
    step: 'relay',
    outcome: 'failed',
  });
  expect((await bed.admin.get(agent.path)).body.warnings).toEqual([expect.stringContaining('not for this folder')]);
  expect([...bed.upstream.calls, ...bed.upstream.gets]).toEqual([]);
  lasting.source.end();
  expect((await lasting.rest()).isComplete).toBe(true);
});

test('revoking a relay ends its link and its calls, and the client gives up', async () => {
  const { relay, client, agent, call } = await behindRelay(bed);
  const stream = await bed.openStream(bed.alice, agent);
  expect((await bed.admin.delete(relay.path)).status).toBe(204);
  await expectEnded(stream);
  expect([await client.ended, client.output]).toEqual([1, expect.stringContaining('rotated or revoked')]);
  expectRefusal(await call(), 403, 'RELAY_NOT_ALLOWED');
});

test('rotating ends the links of the old token, and history and the store hold neither token', async () => {
  const { relay, client, agent, call } = await behindRelay(bed);
  const stream = await bed.openStream(bed.alice, agent);
  const { body: rotated } = await bed.admin.post(`${relay.path}/rotate`);
  expect((await stream.rest()).isComplete).toBe(false);
  expect(await client.ended).toBe(1);
  expectRefusal(await call(), 502, 'RELAY_OFFLINE');
  await connectRelay(bed.gateway.url, rotated, [bed.upstream.origin]);
  expect((await bed.giveTask(bed.alice, agent)).kind).toBe('task');

  const history = await bed.admin.get(`/history?subjectId=${relay.id}`);
  expect(history.body.items.map(({ type }) => type).sort()).toEqual(['RelayCreated', 'RelayTokenRotated']);
  const everything = [history.text, bed.gateway.output, client.output, await bed.gateway.stored()].join();
  expect([relay.token, rotated.token].filter((token) => everything.includes(token))).toEqual([]);
});

test("a relay's token opens nothing else", async () => {
  const { id, token } = await newRelay(bed.admin, bed.folder);
  const as = bed.gateway.as(token);
  const replies = [
    ...[await as.get('/me'), await as.get(`/relays/${id}`), await call(bed.agent.a2aUrl, token)],
    ...[await fetchCard(bed.agent.a2aCardUrl, token), await fetchCard(`${bed.gateway.url}/metrics`, token)],
    await exchangeSecret(bed.gateway.url, { clientId: id, clientSecret: token }),
  ];
  expect(replies.map(({ status }) => status)).toEqual(Array(6).fill(401));
});

test('push notifications are off behind a relay until an editor turns them on', async () => {
  const { agent, call } = await behindRelay(bed);
  const push = rpc('message/send', {
    configuration: { pushNotificationConfig: { url: `${bed.upstream.origin}/hook` } },
  });
  expect((await call(push)).body.error.code).toBe(-32003);
  expect(agent.card.capabilities.pushNotifications).toBe(false);
  await bed.edit(agent, { pushNotifications: true });
  expect((await call(push)).body.result.kind).toBe('task');
});

test('an offline relay, a refused origin and an unreachable agent are told apart, and no caller learns the host', async () => {
  const relay = await newRelay(bed.admin, bed.folder);
  // The mock agent's own port, which speaks no TLS.
  const origin = bed.upstream.origin.replace('http', 'https');
  const agent = await bed.newAgent({ relayId: relay.id, agentCardJson: cardFor(`${origin}/rpc`) });
  async function expectFailure(code, step, words) {
    const reply = await bed.call(bed.alice, undefined, {}, agent);
    expect([reply.status, codeOf(reply), reply.text.includes('127.0.0.1')]).toEqual([502, code, false]);
    expect((await bed.lastTrace(agent)).detail).toContain(words);
    expectRefusal(
      await register(bed.admin, bed.folder, { agentCardUrl: origin, relayId: relay.id }),
      502,
      'CARD_FETCH_FAILED',
      words,
    );
    const { steps } = (await bed.admin.post(`${agent.path}/test`)).body;
    expect(steps.filter(({ outcome }) => outcome === 'failed').map((each) => each.step)).toEqual([step]);
  }

  await expectFailure('RELAY_OFFLINE', 'relay', 'gatehouse relay connect');
  const client = await connectRelay(bed.gateway.url, relay, [bed.upstream.origin]);
  await expectFailure('RELAY_REFUSED_ORIGIN', 'allow-list', `--allow ${origin}`);
  await client.says(`Refused a connection to ${origin}`);
  await client.kill('SIGTERM');
  await connectRelay(bed.gateway.url, relay, [origin]);
  await expectFailure('AGENT_UNREACHABLE', 'tls', 'failed at tls');
});
