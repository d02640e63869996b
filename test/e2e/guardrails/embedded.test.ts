import { expect, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';
import { call } from '../../support/a2a.js';
import { anotherServer } from '../../support/credentials.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

async function startMocks() {
  const [upstream, service] = await Promise.all([anotherServer(), anotherServer()]);
  service.onCall = (_, response) => sendJson(response, { flagged: false });
  return { upstream, service };
}
const hookAt = (url, apiKey?) => ({ name: 'hook', check: 'hook', action: 'block', url, apiKey });

test('the network guard stands before hooks and judges, for literals and for names', async () => {
  const { upstream, service } = await startMocks();
  // Every name leads to the test's own listener, so a broken guard dials nothing else.
  const resolver = async () => [{ address: '127.0.0.1', family: 4 }];
  const { admin, folder } = await embedGateway({ allowPrivate: upstream.host }, { resolver });
  const named = service.host.replace('127.0.0.1', 'screening.test');
  const judge = { name: 'judge', check: 'judge', action: 'block', model: 'm', preset: 'harmful-content' };

  for (const [host, guardrail] of [service.host, named].flatMap((each) => [
    [each, hookAt(`http://${each}`)],
    [each, { ...judge, baseUrl: `http://${each}` }],
  ])) {
    const agent = await admin.newAgent(folder, { agentCardJson: upstream.card, guardrails: [guardrail] });
    const reply = await call(agent.a2aUrl, admin.token);
    expectRefusal(reply, 403, 'GUARDRAIL_FAILED', 'network guard');
    expect(reply.text).not.toContain(host);
    const advice = expect.stringContaining(`--allow-private ${host}`);
    expect((await admin.get(`/traces?agentId=${agent.id}`)).body.items[0].detail).toEqual(advice);
    expect((await admin.post(`${agent.path}/guardrails/try`, { text: 'hi' })).body.problems).toEqual([advice]);
    expect(agent.warnings).toEqual(host === named ? [] : [advice]);
  }
  expect([service.calls, upstream.calls]).toEqual([[], []]);
});

test("a hook's key is marked when its sealing key is lost, can be entered again, and goes with its agent", async () => {
  const { upstream, service } = await startMocks();
  const [ring, store] = [newRing(), memoryStore()];
  const keys = keyRingOf(ring);
  const { admin, folder } = await embedGateway(
    { allowPrivate: '127.0.0.1' },
    { keys, eventStore: store.events, sealedStore: store.sealed },
  );
  const guardrails = [hookAt(`${service.origin}/?code=1`, 'key')];
  const agent = await admin.newAgent(folder, { agentCardJson: upstream.card, guardrails });

  const isSealing = ({ use }) => use === 'seal';
  const remaining = [...ring.keys.filter((key) => !isSealing(key)), ...newRing().keys.filter(isSealing)];
  Object.assign(keys, keyRingOf({ ...ring, keys: remaining }));
  expect((await admin.get(agent.path)).body).toMatchObject({
    needsReentry: true,
    guardrails: [{ needsReentry: true }],
    warnings: [expect.stringContaining('apiKey'), expect.stringContaining('query')],
  });
  expectRefusal(await call(agent.a2aUrl, admin.token), 403, 'GUARDRAIL_FAILED', 'lost master key');

  expect((await admin.patch(agent.path, { guardrails })).body.needsReentry).toBeUndefined();
  expect((await call(agent.a2aUrl, admin.token)).status).toBe(200);

  const sealedIds = [];
  for await (const { text } of store.events.readStream(`agents-${folder}`, 0)) {
    const { address, key } = JSON.parse(text).data.guardrails[0].service;
    sealedIds.push(address.query.id, key.value.id);
  }
  expect(await store.sealed.read(sealedIds)).toHaveLength(4);
  await admin.delete(agent.path);
  expect(await store.sealed.read(sealedIds)).toEqual([]);
});
