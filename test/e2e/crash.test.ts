import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, codeOf, openCall, sendMessage, sseEvent } from '../support/a2a.js';
import { getTask, newTask, SSE } from '../support/call-bed.js';
import { startGateway } from '../support/gateway.js';
import { deploy, talk } from '../support/inbound.js';
import { answerWithTask, startMockAgent } from '../support/mock-agent.js';
import { readerOf } from '../support/wire.js';

const KILLS = Number(process.env.GATEHOUSE_TEST_KILLS ?? 3);
/** The longest rest of a worker between two requests. */
const PAUSE_MS = 60;

let gateway, upstream;
beforeAll(async () => ([gateway, upstream] = await Promise.all([startGateway(), startMockAgent()])));
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

/** Each does one thing, and once the gateway has acknowledged it, returns the check that it has lasted. */
async function mixedLoad({ admin }) {
  const folder = await admin.newFolder();
  const [alice, bob] = [await admin.newUser(folder), await admin.newUser(folder)];
  const register = (key) =>
    admin.newAgent(folder, { agentCardJson: upstream.card, headers: [{ name: 'X-Key', value: key }] });
  const target = await register('key');
  const echo = talk(await deploy(admin, folder), alice);
  upstream.onCall = (request, response) =>
    request.json.method === 'message/stream'
      ? response.writeHead(200, SSE).write(sseEvent({ kind: 'task', id: request.json.id, contextId: randomUUID() }))
      : answerWithTask(request, response);

  const isAlices = (id) => async () => {
    expect(codeOf(await call(target.a2aUrl, bob.token, getTask(id)))).toBe('TASK_NOT_FOUND');
    expect((await call(target.a2aUrl, alice.token, getTask(id))).body.result.id).toBe(id);
  };
  return {
    async registrations() {
      const key = randomUUID();
      const agent = await register(key);
      return async () => {
        await call(agent.a2aUrl, alice.token);
        expect(upstream.calls.at(-1).headers['x-key']).toBe(key);
      };
    },
    async grants() {
      const user = await admin.newUser(folder);
      return async () => expect((await call(target.a2aUrl, user.token)).status).toBe(200);
    },
    async revocations() {
      const user = await admin.newUser();
      expect((await admin.delete(`/users/${user.id}/tokens/${user.tokenId}`)).status).toBe(204);
      return async () => expect(codeOf(await user.get('/me'))).toBe('TOKEN_INVALID');
    },
    async edits() {
      const description = randomUUID();
      const { revision } = (await admin.patch(target.path, { description })).body;
      return async () =>
        expect((await admin.get(`${target.path}?revision=${revision}`)).body).toMatchObject({ description });
    },
    'task owners': async () => isAlices((await call(target.a2aUrl, alice.token)).body.result.id),
    async 'task owners in open streams'() {
      const [{ id }, leaving] = [newTask(), new AbortController()];
      const request = { ...sendMessage(), id, method: 'message/stream' };
      await readerOf(await openCall(target.a2aUrl, alice.token, request, {}, { signal: leaving.signal })).until(id);
      leaving.abort();
      return isAlices(id);
    },
    async 'messages, unanswered'() {
      const text = randomUUID();
      const { id } = await echo.begin(text);
      return async () => expect((await echo.history(id))[0]).toBe(text);
    },
    async 'conversations of two turns'() {
      const [first, second] = [randomUUID(), randomUUID()];
      const { id, contextId } = await echo.say(first);
      await echo.say(second, { contextId });
      return async () => expect(await echo.history(id)).toEqual([first, first, second, second]);
    },
  };
}

/** Works until the kill, which comes at a random moment after each kind of work has been acknowledged. */
async function workUntilKilled(load) {
  const [done, kinds] = [[], Object.keys(load)];
  let [isKilled, cutShort, isUnderWay] = [false, 0, undefined];
  const keepWorking = async (kind) => {
    while (!isKilled) {
      try {
        done.push({ kind, check: await load[kind]() });
      } catch (error) {
        if (!isKilled) throw error;
        cutShort++;
      }
      if (new Set(done.map(({ kind }) => kind)).size === kinds.length) isUnderWay();
      await sleep(randomInt(PAUSE_MS));
    }
  };
  const killing = new Promise((resolve) => (isUnderWay = resolve)).then(async () => {
    await sleep(randomInt(200));
    isKilled = true;
    await gateway.kill();
  });
  await Promise.all([killing, ...[...kinds, ...kinds].map(keepWorking)]);
  return { done, cutShort };
}

async function verified(checkpoints) {
  const { body } = await gateway.admin.post('/audit/verify', { checkpoints });
  expect(body).toMatchObject({ ok: true, problem: null });
  return body.events;
}

test(
  `${KILLS} kills under mixed load lose nothing that was acknowledged, and the history verifies after each`,
  async ({ annotate }) => {
    const [load, acknowledged] = [await mixedLoad(gateway), []];
    let [cutShort, events] = [0, 0];
    for (let kill = 0; kill < KILLS; kill++) {
      const { checkpoint } = (await gateway.admin.get('/audit/checkpoint')).body;
      const round = await workUntilKilled(load);
      await gateway.start();
      for (const { check } of round.done) await check();
      events = await verified([checkpoint]);
      acknowledged.push(...round.done);
      cutShort += round.cutShort;
      upstream.calls.length = 0;
    }

    // A later crash must not take what an earlier one spared.
    for (const { check } of acknowledged) await check();
    await gateway.kill();
    expect(await gateway.offline(['audit', 'verify'])).toMatchObject({ code: 0 });
    expect(cutShort).toBeGreaterThan(0);
    const counts = Object.keys(load).map(
      (kind) => `${acknowledged.filter((each) => each.kind === kind).length} ${kind}`,
    );
    await annotate(`Kept ${counts.join('; ')}. ${cutShort} were cut short, and ${events} events verify.`);
  },
  60_000 + KILLS * 30_000,
);
