import { expect, test, vi } from 'vitest';
import { anotherServer } from '../support/credentials.js';
import { embedGateway } from '../support/embedded-gateway.js';
import { deploy, saying, says, sse, startModel, talk, wordsIn } from '../support/inbound.js';
import { sendJson } from '../support/mock-agent.js';
import { expectRefusal } from '../support/scene.js';

const outcomeOf = ({ status }) => [status.state, wordsIn(status.message)];
const failedWith = (words) => ['failed', expect.stringContaining(words)];

async function withFunction(agent, flags = {}) {
  const gateway = await embedGateway(flags, { agentFunctions: { own: agent } });
  const deployed = await deploy(gateway.admin, gateway.folder, { runtime: { kind: 'function', name: 'own' } });
  return { ...gateway, ada: talk(deployed, gateway.admin) };
}

test("a model's URL goes through the network guard", async () => {
  const model = await startModel();
  const { port } = new URL(model.origin);
  // Every address here is the test's own listener, so even a broken guard would dial nothing else.
  const resolver = async () => [{ address: '127.0.0.1', family: 4 }];
  const { admin, folder } = await embedGateway({ allowPrivate: `allowed.test:${port}` }, { resolver });
  const sayTo = async (host) =>
    talk(await deploy(admin, folder, { runtime: { ...model.runtime, baseUrl: `http://${host}:${port}` } }), admin).say(
      'hi',
    );

  for (const host of ['127.0.0.1', 'model.test']) {
    const task = await sayTo(host);
    expect([outcomeOf(task), JSON.stringify(task).includes(host)]).toEqual([failedWith('network guard'), false]);
    expect((await admin.get('/traces')).body.items[0].detail).toContain(`--allow-private ${host}:${port}`);
  }
  expect(model.calls).toEqual([]);
  model.script.push(says('Through'));
  expect(outcomeOf(await sayTo('allowed.test'))).toEqual(['input-required', 'Through']);
});

test("the operator's service gets the caller's token and the conversation, and can stream and use tools", async () => {
  const [service, remote] = [await anotherServer(), await anotherServer()];
  const { admin, folder } = await embedGateway(
    { runtimeServices: `helper=${service.origin}/turn`, allowPrivate: remote.host },
    {},
  );
  await admin.newAgent(folder, { slug: 'weather', agentCardUrl: remote.cardUrl });
  remote.onCall = (_, response) =>
    sendJson(response, { result: { message: { role: 'ROLE_AGENT', parts: [{ data: { mm: 3 } }] } } });
  const agent = await deploy(admin, folder, { runtime: { kind: 'service', name: 'helper' }, tools: ['weather'] });
  const user = await admin.newUser(folder);
  const ada = talk(agent, user);
  const answer = (...steps) => (service.onCall = (request, response) => steps.shift()(response, request.json));

  answer((response) => sendJson(response, { parts: [{ text: 'One' }, { raw: 'YQ==' }] }));
  const { id, contextId, status } = await ada.say('first');
  expect(status.message.parts).toEqual([
    { kind: 'text', text: 'One' },
    { kind: 'file', file: { bytes: 'YQ==' } },
  ]);

  answer(
    (response) =>
      sse(
        response,
        { parts: [{ text: 'Let me ' }] },
        { parts: [{ text: 'ask.' }] },
        { toolCalls: [{ tool: 'weather', parts: [{ text: 'Rain?' }] }], state: 7, done: true },
      ).end(),
    (response, { toolResults }) => sendJson(response, { parts: toolResults[0].parts }),
  );
  expect((await ada.say('second', { contextId })).status.message.parts).toEqual([
    { kind: 'text', text: 'Let me ask.' },
    { kind: 'data', data: { mm: 3 } },
  ]);
  expect(service.calls.at(-1)).toMatchObject({
    url: '/turn',
    headers: { authorization: `Bearer ${user.token}` },
    json: {
      deployment: { id: agent.id },
      taskId: id,
      caller: { id: user.id },
      message: { role: 'ROLE_USER', parts: [{ text: 'second' }] },
      history: [{ role: 'ROLE_USER' }, { role: 'ROLE_AGENT' }],
      tools: [{ name: 'weather' }],
      toolCallsLeft: 9,
      toolResults: [{ tool: 'weather', outcome: 'completed' }],
      state: 7,
    },
  });

  answer(
    (response) => sse(response, { parts: [{ text: 'Half' }] }).end(),
    (response) => sendJson(response, { text: 'wrong' }),
    (response) => sendJson(response, { parts: [{}] }),
  );
  for (const words of ['broke off', 'a field other than', 'parts[0] must hold']) {
    expect(outcomeOf(await ada.say('more', { contextId }))).toEqual(failedWith(words));
  }
});

test("a function gets the caller's token, and returns or yields its reply; one that throws fails only its turn", async () => {
  const { ada, admin } = await withFunction((turn, token) => {
    const asked = wordsIn(turn.message);
    if (asked === 'throw') throw new Error('private detail');
    if (asked === 'token') return token.reveal();
    return (async function* () {
      yield 'Earlier: ';
      yield (await turn.history()).length.toString();
      yield { kind: 'data', data: { done: true } };
    })();
  });
  const thrown = await ada.say('throw', { contextId: 'c' });
  expect([outcomeOf(thrown), JSON.stringify(thrown).includes('private detail')]).toEqual([
    failedWith('met a fault'),
    false,
  ]);
  expect(outcomeOf(await ada.say('token', { contextId: 'c' }))).toEqual(['input-required', admin.token]);
  expect((await ada.say('count', { contextId: 'c' })).status.message.parts).toEqual([
    { kind: 'text', text: 'Earlier: 3' },
    { kind: 'data', data: { done: true } },
  ]);
});

test('a turn that takes too long, or says too much, is failed and aborted', async () => {
  const signals = [];
  const { ada } = await withFunction(
    async function* (turn) {
      signals.push(turn.signal);
      if (wordsIn(turn.message) === 'hang') await new Promise(() => {});
      for (;;) yield 'x'.repeat(100);
    },
    { turnTimeout: '300ms', maxRequestBytes: '10kb' },
  );
  expect(outcomeOf(await ada.say('hang'))).toEqual(failedWith('longer than 0.3 s'));
  expect(outcomeOf(await ada.say('babble'))).toEqual(failedWith('limit of 10000 bytes'));
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  expectRefusal(await ada.post(saying('x'.repeat(10_000))), 413, 'TOO_LARGE');
});

test('a turn that nobody waits for still counts as an open call', async () => {
  let finish;
  const { ada } = await withFunction(() => new Promise((resolve) => (finish = resolve)), {
    maxOpenCallsPerIdentity: '1',
  });
  const { id } = await ada.begin('hi');
  expectRefusal(await ada.post(saying('more')), 429, 'CALLER_OVER_QUOTA');
  finish('Done');
  await vi.waitFor(async () => expect(await ada.history(id)).toEqual(['hi', 'Done']), 10_000);
});

test('on a disk that is nearly full, a new conversation is refused and a token can still be revoked', async () => {
  const { ada, admin, folder } = await withFunction(() => 'hi', { minFreeBytes: '1000000tb' });
  expectRefusal(await ada.post(saying('hi')), 503, 'DISK_NEARLY_FULL');
  const user = await admin.newUser(folder);
  expect((await admin.delete(`/users/${user.id}/tokens/${user.tokenId}`)).status).toBe(204);
});

test("the looks at a tool's long task do not use up the caller's share of memory", async () => {
  const remote = await anotherServer();
  const flags = { allowPrivate: remote.host, maxRequestBytes: '100kb', maxHeldBytes: '400kb' };
  const own = async ({ tools }) => (await tools.call('slow', [{ kind: 'text', text: 'Go' }])).outcome;
  const { admin, folder } = await embedGateway(flags, { agentFunctions: { own } });
  await admin.newAgent(folder, { slug: 'slow', agentCardUrl: remote.cardUrl });
  remote.onCall = ({ json }, response) => {
    const status = { state: remote.calls.length < 5 ? 'TASK_STATE_WORKING' : 'TASK_STATE_COMPLETED' };
    const task = { id: 't', status, metadata: { filler: 'x'.repeat(30_000) } };
    sendJson(response, { result: json.params.message ? { task } : task });
  };
  const agent = await deploy(admin, folder, { runtime: { kind: 'function', name: 'own' }, tools: ['slow'] });
  expect(outcomeOf(await talk(agent, admin).say('hi'))).toEqual(['input-required', 'completed']);
});
