import { beforeEach, expect, test } from 'vitest';
import { call, codeOf, sendMessage } from '../../support/a2a.js';
import { getTask, useCallBed } from '../../support/call-bed.js';
import {
  attach,
  configurationOf,
  header,
  newAsset,
  newConnection,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { cardFor } from '../../support/mock-agent.js';
import { connectRelay, newRelay } from '../../support/relay.js';
import { expectRefusal } from '../../support/scene.js';

const bed = useCallBed();
let east, west, developer;
beforeEach(async () => {
  [east, west] = [await newRelay(bed.admin, bed.folder), await newRelay(bed.admin, bed.folder)];
  developer = await bed.admin.newUser(bed.folder, ['Automation Developer']);
  bed.upstream.gets.length = 0;
});

const online = (...relays) =>
  Promise.all(relays.map((relay) => connectRelay(bed.gateway.url, relay, [bed.upstream.origin])));
const via = (relay) => `${bed.upstream.origin} via relay ${relay.id}`;

test("setting, changing or removing a relay does not take another's secret along", async () => {
  await online(east, west);
  const [asset, tokens] = [await newAsset(bed.admin, bed.folder), await startTokenEndpoint()];
  const connection = await newConnection(bed.admin, bed.folder, tokens.client());
  for (const secret of [
    {},
    { headers: [header('X-Key', asset.reference)] },
    { headers: [], connectionId: connection.id },
  ]) {
    for (const [from, to] of [
      [null, east.id],
      [east.id, west.id],
      [east.id, null],
    ]) {
      const agent = await bed.newAgent({ ...secret, relayId: from });
      for (const more of [{}, { agentCardUrl: bed.upstream.cardUrl }]) {
        expectRefusal(await developer.patch(agent.path, { relayId: to, ...more }), 403, 'SECRET_WOULD_MOVE');
      }
      await bed.edit(agent, { relayId: to });
      expect((await bed.call(bed.alice, undefined, {}, agent)).status).toBe(200);
      const back = { revision: 1, confirmOrigin: true };
      expectRefusal(await developer.post(`${agent.path}/rollback`, back), 403, 'SECRET_WOULD_MOVE');
    }
  }
  expect(bed.upstream.gets).toEqual([]);
});

test("a change of relay does not take along a URL's query, which may be a key", async () => {
  await online(east, west);
  const withKey = (url) => `${url}?code=hidden`;
  const endpoint = `${bed.upstream.origin}/rpc`;
  for (const located of [
    { endpointUrl: withKey(endpoint) },
    { agentCardJson: cardFor(withKey(endpoint)) },
    // Lifting the override would bring the card's endpoint into use.
    { agentCardJson: cardFor(withKey(endpoint)), endpointUrl: endpoint },
    { agentCardJson: undefined, agentCardUrl: withKey(bed.upstream.cardUrl) },
  ]) {
    const agent = await bed.newAgent({ ...located, headers: [], relayId: east.id });
    const expectKept = (reply) => expectRefusal(reply, 400, 'INVALID_INPUT', 'query', 'Secrets.Send');
    for (const relayId of [west.id, null]) expectKept(await developer.patch(agent.path, { relayId }));
    await bed.edit(agent, { relayId: west.id });
    expectKept(await developer.post(`${agent.path}/rollback`, { revision: 1, confirmOrigin: true }));
    expect((await developer.patch(agent.path, { relayId: west.id, description: 'Unmoved' })).status).toBe(200);
    expect((await developer.patch(agent.path, { relayId: east.id, ...located })).status).toBe(200);
  }
});

test('a rollback to another relay, and an approval, must name the relay as well as the origin', async () => {
  const agent = await bed.newAgent({ relayId: east.id });
  await bed.edit(agent, { relayId: west.id });
  const rollBack = (confirmOrigin) => bed.admin.post(`${agent.path}/rollback`, { revision: 1, confirmOrigin });
  for (const short of [undefined, bed.upstream.origin, via(west)]) {
    expectRefusal(await rollBack(short), 409, 'ORIGIN_UNCONFIRMED', via(east), via(west));
  }
  expect((await rollBack(via(east))).body.relayId).toBe(east.id);
  expectRefusal(
    await bed.admin.patch(agent.path, { approveSecrets: bed.upstream.origin }),
    409,
    'APPROVAL_INCOMPLETE',
    via(east),
  );
  await bed.edit(agent, { approveSecrets: via(east) });
});

test("a change of relay detaches callers' own connections", async () => {
  const [agent, tokens] = [await bed.newAgent({ relayId: east.id }), await startTokenEndpoint()];
  await attach(
    bed.alice,
    agent,
    await newConnection(bed.alice, bed.folder, { ...tokens.client('own'), personal: true }),
  );
  const source = async () => (await bed.alice.get(configurationOf(agent, bed.alice))).body.source;
  expect(await source()).toBe('own');
  await bed.edit(agent, { relayId: west.id });
  expect(await source()).toBe(null);
});

test('one address has other tasks behind each relay, and owners follow an agent that changes relay', async () => {
  await online(east, west);
  const [inEast, inWest] = [await bed.newAgent({ relayId: east.id }), await bed.newAgent({ relayId: west.id })];
  const task = await bed.giveTask(bed.alice, inEast);
  const get = async (who, agent, { id } = task) => codeOf(await call(agent.a2aUrl, who.token, getTask(id))) ?? 'found';
  expect([await get(bed.alice, inEast), await get(bed.alice, inWest), await get(bed.alice, bed.agent)]).toEqual([
    'found',
    'TASK_NOT_FOUND',
    'TASK_NOT_FOUND',
  ]);
  expect(
    (await bed.call(bed.bob, sendMessage('0.3', { contextId: task.contextId }), {}, inWest)).body.result.kind,
  ).toBe('task');

  const later = await bed.giveTask(bed.alice, inEast);
  await bed.edit(inEast, { relayId: west.id });
  expect([await get(bed.alice, inEast, later), await get(bed.bob, inEast, later)]).toEqual(['found', 'TASK_NOT_FOUND']);
});

test("a connection that is kept for one route never carries another's call", async () => {
  await online(east);
  const [inEast, inWest] = [await bed.newAgent({ relayId: east.id }), await bed.newAgent({ relayId: west.id })];
  const ports = [];
  bed.upstream.onCall = (_, response) => ports.push(response.socket.remotePort) && response.end('{}');
  for (const agent of [bed.agent, inEast, bed.agent, inEast]) await bed.call(bed.alice, undefined, {}, agent);
  expect(ports).toEqual([ports[0], ports[1], ports[0], ports[1]]);
  expect(ports[0]).not.toBe(ports[1]);
  expectRefusal(await bed.call(bed.alice, undefined, {}, inWest), 502, 'RELAY_OFFLINE');
});
