import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { call, codeOf, rpc } from '../../support/a2a.js';
import { hasNginx } from '../../support/balancer.js';
import { eventually } from '../../support/call-bed.js';
import { startCluster } from '../../support/cluster.js';
import { anotherServer } from '../../support/credentials.js';
import { deploy, saying, talk } from '../../support/inbound.js';
import { startOwnServer, withPostgres } from '../../support/postgres.js';
import { connectRelay, newRelay, NO_DIRECT_WAY } from '../../support/relay.js';
import { newStore } from '../../support/stores.js';
import { at } from './bed.js';

async function started(options = {}) {
  const [cluster, upstream] = [await startCluster(options), await anotherServer()];
  onTestFinished(cluster.stop);
  return { cluster, upstream, admin: cluster.admin, folder: await cluster.admin.newFolder() };
}

/** Changes, calls and turns through the balancer, until it is stopped or has made 5,000 of each. */
async function startLoad({ admin, folder, upstream }) {
  const agent = await admin.newAgent(folder, { agentCardJson: upstream.card });
  const deployed = await deploy(admin, folder);
  const kinds = {
    folders: async () => (await admin.post('/folders', { name: randomUUID() })).body.key,
    tasks: async () => (await call(agent.a2aUrl, admin.token)).body.result.id,
    async messages() {
      const text = randomUUID();
      return [(await call(deployed.a2aUrl, admin.token, saying(text))).body.result.id, text];
    },
  };
  const acknowledged = { folders: [], tasks: [], messages: [] };
  let isOver = false;
  const workers = [...Object.keys(kinds), ...Object.keys(kinds)].map(async (kind) => {
    for (let count = 0; count < 2500 && !isOver; count++) {
      const proof = await kinds[kind]().catch(() => undefined);
      if (proof) acknowledged[kind].push(proof);
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
  });
  const stop = () => ((isOver = true), Promise.all(workers));
  onTestFinished(stop);
  return {
    agent,
    deployed,
    acknowledged,
    stop,
    async goesOn() {
      const before = Object.values(acknowledged).map(({ length }) => length);
      await eventually(() => Object.values(acknowledged).every(({ length }, n) => length >= before[n] + 6)).toBe(true);
    },
  };
}

withPostgres('behind nginx', () => {
  test.runIf(hasNginx())(
    'killing a node, and a crash of PostgreSQL, under load lose nothing that was acknowledged',
    { timeout: 180_000 },
    async () => {
      const server = await startOwnServer();
      const bed = await started({ store: await newStore('postgres', server.url) });
      const { cluster, admin, folder } = bed;
      const load = await startLoad(bed);
      for (const node of cluster.nodes) {
        await load.goesOn();
        await node.kill();
        await load.goesOn();
        await node.start();
      }
      const pids = cluster.nodes.map(({ pid }) => pid);
      await load.goesOn();
      await server.crash();
      for (const { url } of cluster.nodes)
        await eventually(async () => (await fetch(`${url}/readyz`)).status).toBe(503);
      await server.start();
      for (const { url } of cluster.nodes)
        await eventually(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
      await load.goesOn();
      await load.stop();

      expect(cluster.nodes.map(({ pid }) => pid)).toEqual(pids);
      const { folders, tasks, messages } = load.acknowledged;
      for (const key of folders) expect((await admin.get(`/folders/${key}`)).status).toBe(200);
      for (const id of tasks)
        expect((await call(load.agent.a2aUrl, admin.token, rpc('tasks/get', { id }))).body.result?.id).toBe(id);
      const ada = talk(load.deployed, admin);
      for (const [id, text] of messages) expect(await ada.history(id)).toEqual([text, text]);
      await eventually(async () => (await ada.list({ status: 'TASK_STATE_WORKING' })).totalSize).toBe(0);
      for (const node of cluster.nodes)
        expect((await node.admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
      expect(codeOf(await admin.delete(`/folders/${folder}`))).toBe('FOLDER_NOT_EMPTY');
    },
  );

  test.runIf(hasNginx())("a relay's client finds every node through one URL, also one that comes later", async () => {
    const { cluster, admin, folder, upstream } = await started(NO_DIRECT_WAY);
    const relay = await newRelay(admin, folder);
    const client = await connectRelay(cluster.url, relay, [upstream.origin]);
    const agent = await admin.newAgent(folder, { agentCardJson: upstream.card, relayId: relay.id });
    const callOn = async (node) => (await call(at(node, agent).a2aUrl, admin.token)).status;
    const clientsOn = async (node) => (await node.admin.get(relay.path)).body.clients;
    for (const node of cluster.nodes) expect([await callOn(node), await clientsOn(node)]).toEqual([200, 1]);

    const [one, other] = cluster.nodes;
    await other.kill('SIGTERM');
    expect(await callOn(one)).toBe(200);
    await other.start();
    expect([await callOn(other), await clientsOn(one), await clientsOn(other)]).toEqual([200, 1, 1]);

    await one.admin.delete(relay.path);
    expect([await client.ended, await callOn(other)]).toEqual([1, 403]);
  });
});

withPostgres('a log that is set back', () => {
  const LAST = '(SELECT max(position) FROM events)';
  const dropLast = `DELETE FROM events WHERE position = ${LAST}`;
  // One statement, so that no node can see the log between the loss and the event after it.
  const replaceLast = `WITH lost AS (${dropLast} RETURNING *)
    INSERT INTO events OVERRIDING SYSTEM VALUE SELECT (jsonb_populate_record(lost::events, jsonb_build_object(
      'position', position + 1, 'stream', 'conversation-' || id, 'revision', 1))).* FROM lost`;

  test.each([
    ['that have read what is gone', dropLast, false],
    ['that have read nothing since their start', dropLast, true],
    ['though another event follows at once', replaceLast, false],
  ])('stops the nodes %s', async (_, statement, restarts) => {
    const cluster = await startCluster({ isBalanced: false });
    onTestFinished(cluster.stop);
    await cluster.nodes[0].admin.newFolder();
    if (restarts) await cluster.kill().then(() => cluster.start());
    for (const node of cluster.nodes) await node.admin.get('/me');
    await cluster.store.sql(statement);
    for (const node of cluster.nodes)
      await eventually(() => node.output).toContain('gatehouse: The log has been set back');
  });
});
