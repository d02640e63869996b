import { expect, onTestFinished, test, vi } from 'vitest';
import { attach, header, newConnection, startTokenEndpoint } from '../../support/credentials.js';
import { asks, delta, deploy, saying, says, sse, startModel, talk, wordsIn } from '../../support/inbound.js';
import { cardFor, sendJson } from '../../support/mock-agent.js';
import { useScene } from '../../support/scene.js';
import { startSdkAgent } from '../../support/sdk-peers.js';

const scene = useScene();

/** The remote agent answers each request with the next of these states, and words that count its requests. */
function answerWith(...states) {
  scene.upstream.onCall = ({ json }, response) => {
    const [state = 'COMPLETED', { id, message }] = [states.shift(), json.params];
    const said = { messageId: 'r', role: 'ROLE_AGENT', parts: [{ text: `answer ${scene.upstream.calls.length}` }] };
    const task = {
      id: id ?? message.taskId ?? crypto.randomUUID(),
      contextId: message?.contextId ?? `context-${scene.folder}`,
      status: { state: `TASK_STATE_${state}`, message: said },
    };
    sendJson(response, { jsonrpc: '2.0', id: json.id, result: message ? { task } : task });
  };
}

async function withTool(fields = {}, agentFields = {}) {
  answerWith();
  const model = await startModel();
  const remote = await scene.newAgent({ slug: 'weather', headers: [header('X-Key', 'agent-key')], ...agentFields });
  const agent = await deploy(scene.admin, scene.folder, { runtime: model.runtime, tools: ['weather'], ...fields });
  const user = await scene.newUser('Automation User');
  /** Has the model put a question to the tool, and resolves to what the model was then told. */
  const consult = async (question, who = user) => {
    model.script.push(asks(['weather', question]));
    return wordsIn((await talk(agent, who).say('hi', { contextId: 'c' })).status.message);
  };
  return { model, remote, agent, user, consult };
}

test('a tool is offered from its card, and is called through the pipeline under the trace of the turn', async () => {
  const { model, remote, agent, user } = await withTool();
  const traceId = 'ab'.repeat(16);
  model.script.push(asks(['weather', 'Will it rain?']));
  const { status } = await talk(agent, user).ask(saying('hi'), { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` });
  expect(wordsIn(status.message)).toBe('answer 1');

  const [first, second] = model.calls.map(({ json }) => json);
  expect(first.tools).toMatchObject([
    { type: 'function', function: { name: 'weather', description: expect.stringContaining('Repeats things') } },
  ]);
  expect(second.messages.at(-1)).toMatchObject({ role: 'tool', tool_call_id: second.messages.at(-2).tool_calls[0].id });
  for (const hidden of [scene.upstream.host, 'agent-key', user.token])
    expect(JSON.stringify([first, second])).not.toContain(hidden);
  expect(scene.upstream.calls).toMatchObject([
    {
      headers: { 'x-key': 'agent-key', 'a2a-version': '1.0' },
      json: { method: 'SendMessage', params: { message: { parts: [{ text: 'Will it rain?' }] } } },
    },
  ]);
  expect(scene.upstream.calls[0].headers.authorization).toBeUndefined();

  const [turn, tool] = (await scene.admin.get(`/traces?traceId=${traceId}`)).body.items;
  expect(turn).toMatchObject({
    kind: 'inbound',
    agentId: agent.id,
    agentRevision: 1,
    callerId: user.id,
    outcome: 'OK',
  });
  expect(tool).toMatchObject({
    kind: 'tool',
    agentId: remote.id,
    callerId: user.id,
    parentSpanId: turn.spanId,
    outcome: 'OK',
  });
});

test('a tool call from a person without MCPServers.View is refused, and traced', async () => {
  const { remote, consult } = await withTool();
  expect(await consult('Rain?', await scene.newUser())).toContain('MCPServers.View');
  expect(scene.upstream.calls).toEqual([]);
  expect((await scene.admin.get(`/traces?agentId=${remote.id}`)).body.items).toMatchObject([
    { kind: 'tool', outcome: 'PERMISSION_MISSING' },
  ]);
});

test('a remote task that waits for input is answered in a later turn, also after a crash, and its context is kept', async () => {
  const { consult } = await withTool();
  answerWith('INPUT_REQUIRED');
  expect(await consult('Book it')).toMatch(/waiting for more input.*answer 1/s);
  await scene.gateway.kill();
  await scene.gateway.start();
  expect([await consult('Paris'), await consult('Another')]).toEqual(['answer 2', 'answer 3']);
  const contextId = `context-${scene.folder}`;
  expect(
    scene.upstream.calls.map(({ json }) => [json.params.message.contextId, typeof json.params.message.taskId]),
  ).toEqual([
    [undefined, 'undefined'],
    [contextId, 'string'],
    [contextId, 'undefined'],
  ]);
});

test('a long task is followed until it rests, and is canceled with the turn', async () => {
  const { model, agent, user, consult } = await withTool();
  answerWith('SUBMITTED', 'WORKING', 'COMPLETED', 'FAILED');
  expect([await consult('Slow'), await consult('Bad')]).toEqual([
    'answer 3',
    expect.stringMatching(/call failed.*answer 4/s),
  ]);
  const methods = () => scene.upstream.calls.map(({ json }) => json.method);
  expect(methods()).toEqual(['SendMessage', 'GetTask', 'GetTask', 'SendMessage']);

  answerWith(...Array(100).fill('WORKING'));
  model.script.push(asks(['weather', 'Endless']));
  const { id } = await talk(agent, user).begin('hi');
  await vi.waitFor(() => expect(methods().slice(4)).toContain('GetTask'), 10_000);
  await talk(agent, user).cancel(id);
  await vi.waitFor(() => expect(methods().at(-1)).toBe('CancelTask'), 10_000);
});

test('a look at a long task that fails is tried again, and the task is canceled if they all do', async () => {
  const { consult } = await withTool();
  for (const [failures, outcome, last] of [
    [1, /^answer/, 'GetTask'],
    [5, /call failed/, 'CancelTask'],
  ]) {
    answerWith('WORKING');
    const answer = scene.upstream.onCall;
    let left = failures;
    scene.upstream.onCall = (request, response) =>
      request.json.method === 'GetTask' && left-- > 0 ? response.destroy() : answer(request, response);
    expect(await consult('Slow')).toMatch(outcome);
    await vi.waitFor(() => expect(scene.upstream.calls.at(-1).json.method).toBe(last), 10_000);
  }
});

test('a message that has been acted on stays in the history, and what a provider wants back goes back', async () => {
  const { model, agent, user } = await withTool();
  const call = {
    id: 'a',
    function: { name: 'weather', arguments: '{"text":"Book it"}' },
    extra_content: { signature: 's' },
  };
  const broken = { id: 'b', function: { name: 'weather', arguments: '{"message":"Delete all' } };
  model.script.push((_, response) =>
    sse(response, delta({ reasoning_content: 'Hm', tool_calls: [call, broken] }, 'tool_calls')).end(),
  );
  model.script.push((_, response) => sendJson(response, {}, 400));
  await talk(agent, user).say('Book', { contextId: 'c' });
  expect(model.calls[1].json.messages[1]).toMatchObject({
    reasoning_content: 'Hm',
    tool_calls: [call, { function: { arguments: '{}' } }],
  });
  expect(scene.upstream.calls.map(({ json }) => wordsIn(json.params.message))).toEqual(['Book it']);
  expect(wordsIn((await talk(agent, user).say('Did you?', { contextId: 'c' })).status.message)).toBe('Book\nDid you?');
});

test.each(['0.3', '1.0'])('the gateway speaks %s to an official agent that has only that', async (version) => {
  const sdk = await startSdkAgent(version, 'key');
  onTestFinished(sdk.stop);
  const { remote, consult } = await withTool({}, { agentCardUrl: sdk.origin, headers: [header('X-Api-Key', 'key')] });
  for (const question of ['One', 'Two']) expect(await consult(question)).toContain('waiting for more input');
  const [second, first] = (await scene.admin.get(`/traces?agentId=${remote.id}`)).body.items;
  expect(second).toMatchObject({ version, outcome: 'OK', taskId: first.taskId });
});

test("a person's own connection is used only once they allow it, and only for that endpoint and those tools", async () => {
  const { remote, agent, user, consult } = await withTool();
  const tokens = await startTokenEndpoint();
  await attach(user, remote, await newConnection(user, scene.folder, { ...tokens.client('own'), personal: true }));
  const [consent, isRefused] = [`${agent.path}/consent`, expect.stringContaining('gatehouse deployment allow')];
  await scene.admin.put(consent);
  expect([await consult('1'), scene.upstream.calls, tokens.calls]).toEqual([isRefused, [], []]);

  expect((await user.put(consent)).body).toMatchObject({ allowedTools: ['weather'], otherTools: [] });
  await scene.admin.patch(agent.path, { version: '2', runtime: { kind: 'openai', instructions: 'New' } });
  expect([await consult('2'), scene.upstream.calls[0].headers.authorization]).toEqual(['answer 1', 'Bearer own-1']);

  const other = await startModel();
  for (const runtime of [other.runtime, agent.runtime]) await scene.admin.patch(agent.path, { runtime });
  expect([await consult('3'), (await user.get(consent)).body.allowedTools]).toEqual([isRefused, []]);

  const routed = (target) => ({ runtime: { kind: 'openai', baseUrl: `${agent.runtime.baseUrl}?target=${target}` } });
  await scene.admin.patch(agent.path, routed('a'));
  await user.put(consent);
  await scene.admin.patch(agent.path, routed('b'));
  expect((await user.get(consent)).body.allowedTools).toEqual([]);

  await scene.admin.patch(agent.path, { tools: [] });
  await user.put(consent);
  await scene.admin.patch(agent.path, { tools: ['weather'] });
  expect(await consult('4')).toEqual(isRefused);
  await user.put(consent);
  await user.delete(consent);
  expect([await consult('5'), scene.upstream.calls.length]).toEqual([isRefused, 1]);
});

test('a consent to a new endpoint does not cover a turn that is still talking to the old one', async () => {
  const { model, remote, agent, user } = await withTool();
  const tokens = await startTokenEndpoint();
  await attach(user, remote, await newConnection(user, scene.folder, { ...tokens.client('own'), personal: true }));
  model.script.push(async (request, response) => {
    await scene.admin.patch(agent.path, { runtime: { kind: 'echo' } });
    await user.put(`${agent.path}/consent`);
    asks(['weather', 'Quick'])(request, response);
  });
  expect(wordsIn((await talk(agent, user).say('hi')).status.message)).toContain('have not allowed');
});

test('only the listed tools can be called: not another agent, nor one that took the slug', async () => {
  const { model, remote, agent, user, consult } = await withTool();
  await scene.newAgent({ slug: 'unlisted' });
  model.script.push(asks(['unlisted', 'Hello']));
  expect(wordsIn((await talk(agent, user).say('hi')).status.message)).toContain('no such tool');

  await scene.admin.delete(remote.path);
  await scene.newAgent({ slug: 'weather', agentCardJson: cardFor(`${scene.upstream.origin}/other`) });
  expect([await consult('Hello'), scene.upstream.calls]).toEqual([expect.stringContaining('no such tool'), []]);
  expect(model.calls.at(-1).json.tools).toBeUndefined();
  expect((await scene.admin.get(agent.path)).body.warnings).toEqual([
    expect.stringContaining('weather has been removed'),
  ]);
});

test('the calls of a turn are bounded: the model is told to stop, and fails the turn if it does not', async () => {
  const { model, agent, user } = await withTool({ maxToolCalls: 2 });
  model.script.push(asks(['weather', '1'], ['weather', '2'], ['weather', '3']), says('Enough'));
  expect(wordsIn((await talk(agent, user).say('hi', { contextId: 'c' })).status.message)).toBe('Enough');
  expect(model.calls.map(({ json }) => json.tool_choice)).toEqual([undefined, 'none']);

  model.script.push(...Array(5).fill(asks(['weather', 'again'])));
  const { status } = await talk(agent, user).say('hi', { contextId: 'c' });
  expect([status.state, wordsIn(status.message)]).toEqual(['failed', expect.stringContaining('limit of tool calls')]);
  expect(scene.upstream.calls).toHaveLength(4);
});
