import { ListTasksRequest } from 'a2a-v1';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { UPSTREAM_KEY, useCallBed } from '../support/call-bed.js';
import { sdkClients, SDKS, startSdkAgent } from '../support/sdk-peers.js';

const bed = useCallBed();
const [servers, agents] = [{}, {}];
beforeAll(async () => {
  for (const version of Object.keys(SDKS)) {
    servers[version] = await startSdkAgent(version, UPSTREAM_KEY);
    agents[version] = await bed.newAgent({ agentCardJson: undefined, agentCardUrl: servers[version].origin });
  }
});
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

async function all(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}

describe.each([
  ['0.3', '0.3', {}],
  ['1.0', '1.0', {}],
  ['1.0', '0.3', { legacyCompat: { enabled: true } }],
])('the official %s client, with an official %s agent', (version, agentVersion, options) => {
  const { message, stateOf } = SDKS[version];
  const clientOf = (who) => sdkClients(version, who.token, options).createFromUrl(agents[agentVersion].a2aUrl);

  test('sends, continues, gets and cancels', async () => {
    const client = await clientOf(bed.alice);
    const task = await client.sendMessage(message());
    const { id, contextId } = task;
    expect(stateOf(task)).toBe('input-required');
    expect(await client.sendMessage(message({ taskId: id, contextId }))).toMatchObject({ id, contextId });
    expect(await client.getTask({ id })).toMatchObject({ id, contextId });
    expect(stateOf(await client.cancelTask({ id }))).toBe('canceled');
  });

  test('streams', async () => {
    const events = await all((await clientOf(bed.alice)).sendMessageStream(message()));
    expect(events.map(stateOf)).toEqual(['submitted', 'working', 'input-required']);
  });

  test('takes up the extended card, and still calls through the gateway', async () => {
    const client = await clientOf(bed.alice);
    const card = await client.getAgentCard();
    expect(card.description).toContain('Extended');
    expect(JSON.stringify(card)).toContain(agents[agentVersion].a2aUrl);
    expect(JSON.stringify(card)).not.toContain(new URL(servers[agentVersion].origin).host);
    expect(stateOf(await client.sendMessage(message()))).toBe('input-required');
  });

  test("is told that another caller's task is not found", async () => {
    const { id } = await (await clientOf(bed.alice)).sendMessage(message());
    const client = await clientOf(bed.bob);
    await expect(client.getTask({ id })).rejects.toThrow(/Task not found/);
    await expect(client.cancelTask({ id })).rejects.toThrow(/Task not found/);
    await expect(all(client.resubscribeTask({ id }))).rejects.toThrow(/Task not found/);
  });
});

test("the 1.0 client pages through its own tasks, and nobody else's", async () => {
  const carol = await bed.admin.newUser(bed.folder);
  const [mine, other] = await Promise.all(
    [carol, bed.bob].map(({ token }) => sdkClients('1.0', token).createFromUrl(agents['1.0'].a2aUrl)),
  );
  const ids = [];
  for (let count = 0; count < 3; count++) {
    ids.push((await mine.sendMessage(SDKS['1.0'].message())).id);
    await other.sendMessage(SDKS['1.0'].message());
  }
  const first = await mine.listTasks(ListTasksRequest.fromJSON({ pageSize: 2 }));
  const second = await mine.listTasks(ListTasksRequest.fromJSON({ pageSize: 2, pageToken: first.nextPageToken }));
  expect([...first.tasks, ...second.tasks].map(({ id }) => id).sort()).toEqual(ids.sort());
  expect(second).toMatchObject({ nextPageToken: '', totalSize: 3 });
});

describe('with no version in common', () => {
  async function expectRefusals(client, version, refusal) {
    await expect(client.sendMessage(SDKS[version].message())).rejects.toThrow(refusal);
    await expect(all(client.sendMessageStream(SDKS[version].message()))).rejects.toThrow(refusal);
  }

  test('the 1.0 client is told which version it asked for, and which is on offer', async () => {
    const client = await sdkClients('1.0', bed.alice.token).createFromUrl(agents['0.3'].a2aUrl);
    await expectRefusals(client, '1.0', /version 1\.0.*offers 0\.3/);
  });

  test('the 0.3 client gets no card, and is told the same if it calls with a card that it had', async () => {
    const [clients, { a2aUrl }] = [sdkClients('0.3', bed.alice.token), agents['1.0']];
    await expect(clients.createFromUrl(a2aUrl)).rejects.toThrow(/400/);
    await expectRefusals(
      await clients.createFromAgentCard(SDKS['0.3'].card(a2aUrl)),
      '0.3',
      /version 0\.3.*offers 1\.0/,
    );
  });
});
