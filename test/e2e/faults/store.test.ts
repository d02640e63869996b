import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { call, codeOf } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { onPath } from '../../support/browser.js';
import { eventually, getTask } from '../../support/call-bed.js';
import { startGateway } from '../../support/gateway.js';
import { deploy, saying, talk } from '../../support/inbound.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { newStore } from '../../support/stores.js';

async function inUse(kind) {
  const [gateway, upstream] = await Promise.all([startGateway({ store: await newStore(kind) }), startMockAgent()]);
  onTestFinished(() => Promise.all([gateway.stop(), upstream.stop()]));
  const { admin } = gateway;
  const folder = await admin.newFolder();
  const [agent, alice] = [await admin.newAgent(folder, { agentCardJson: upstream.card }), await admin.newUser(folder)];
  const echo = talk(await deploy(admin, folder), alice);
  const [task, conversation] = [(await call(agent.a2aUrl, alice.token)).body.result, await echo.say('before')];
  return {
    gateway,
    echo,
    call: (body?) => call(agent.a2aUrl, alice.token, body),
    task,
    change: (name = unique('user')) => admin.post('/users', { name }),
    async expectWhole(users) {
      expect((await admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
      expect(await echo.history(conversation.id)).toEqual(['before', 'before']);
      expect((await admin.get('/users?search=named')).body.items.map(({ name }) => name)).toEqual(users);
      expect(gateway.output).not.toContain('met a bug');
    },
  };
}

/** Each keeps the log from being written, and resolves to what lets go. */
const STALLS = {
  // In a process of its own, since libsql keeps a file open after `close`.
  async sqlite({ dataDir }) {
    const script = `globalThis.held = new (require('libsql'))(process.argv[1], { timeout: 5000 });
      held.exec('BEGIN IMMEDIATE'); console.log('held'); setTimeout(() => {}, 60_000)`;
    const holder = spawn(process.execPath, ['-e', script, join(dataDir, 'events.db')]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
    return () => holder.kill();
  },
  async postgres({ database }) {
    const holder = new pg.Client(database.url);
    await holder.connect();
    await holder.query('BEGIN; LOCK TABLE gatehouse.events IN EXCLUSIVE MODE');
    return () => holder.end();
  },
};

test.each(process.env.GATEHOUSE_TEST_POSTGRES ? ['sqlite', 'postgres'] : ['sqlite'])(
  'while the log in %s stalls, calls go on and no change is acknowledged',
  async (kind) => {
    const used = await inUse(kind);
    const release = await STALLS[kind](used.gateway.store);
    const answers = [];
    const changing = used.change('named early').then((reply) => answers.push(reply.status));
    for (let count = 0; count < 50; count++) expect((await used.call()).status).toBe(200);
    expect((await used.call(getTask(used.task.id))).body.result.id).toBe(used.task.id);
    expect(answers).not.toContain(201);

    await release();
    await changing;
    expect([201, 503]).toContain(answers[0]);
    expect((await used.change('named late')).status).toBe(201);
    await used.expectWhole(answers[0] === 201 ? ['named early', 'named late'] : ['named late']);
  },
);

test.runIf(onPath('prlimit'))(
  'while no file can be written, nothing is acknowledged, and afterwards all is well',
  async () => {
    const used = await inUse('sqlite');
    const limitFilesTo = (bytes) => execFileSync('prlimit', ['--pid', String(used.gateway.pid), `--fsize=${bytes}:`]);
    limitFilesTo(0);
    const refused = [await used.change('named early'), await used.call(), await used.echo.post(saying('during'))];
    expect(refused.map(codeOf)).toEqual(Array(3).fill('STORE_UNAVAILABLE'));
    // Traces and the follower write by themselves, and must meet the fault too.
    await eventually(() => used.gateway.output).toMatch(/traces/i);

    limitFilesTo('unlimited');
    expect([(await used.change('named late')).status, (await used.call()).status]).toEqual([201, 200]);
    await used.expectWhole(['named late']);
    await used.gateway.kill();
    await used.gateway.start();
    await used.expectWhole(['named late']);
  },
);
