import { expect, test, vi } from 'vitest';
import { sendMessage } from '../../support/a2a.js';
import {
  delta,
  deploy,
  eventsIn,
  saying,
  says,
  sse,
  startModel,
  streamed,
  talk,
  withConfiguration,
  wordsIn,
} from '../../support/inbound.js';
import { sendJson } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
async function modelled({ runtime = {}, ...fields } = {}) {
  const [model, user] = [await startModel(), await scene.newUser()];
  const agent = await deploy(scene.admin, scene.folder, { runtime: { ...model.runtime, ...runtime }, ...fields });
  return { model, user, agent, ada: talk(agent, user) };
}
const rested = (ada, id) =>
  vi.waitFor(async () => {
    const { status } = await ada.get(id);
    expect(status.state).not.toBe('working');
    return [status.state, wordsIn(status.message)];
  }, 10_000);
const chatOf = (model) => model.calls.at(-1).json.messages.map(({ role, content }) => `${role}: ${content}`);

test("the model gets its instructions and a window of the history, and never the caller's token", async () => {
  const { model, user, ada } = await modelled({ runtime: { instructions: 'Be brief' }, historyWindow: 5 });
  for (const text of 'abcd') {
    model.script.push(says('Re ', text));
    expect((await ada.say(text, { contextId: 'c' })).status.message.parts).toEqual([
      { kind: 'text', text: `Re ${text}` },
    ]);
  }
  expect(chatOf(model)).toEqual([
    'system: Be brief',
    'user: b',
    'assistant: Re b',
    'user: c',
    'assistant: Re c',
    'user: d',
  ]);
  for (const { rawHeaders, bytes, headers } of model.calls) {
    expect(rawHeaders.join() + bytes).not.toContain(user.token);
    expect([headers.authorization, headers['x-gatehouse-hop']]).toEqual([undefined, expect.any(String)]);
  }
});

test('an image goes to the model as one, a text file as text, and a link is not given to be fetched', async () => {
  const { model, ada } = await modelled();
  model.script.push(says('Seen'));
  const parts = [
    { raw: 'iVBO', mediaType: 'image/png' },
    { raw: btoa('a,b'), mediaType: 'text/csv', filename: 'a.csv' },
    { url: 'http://files.invalid/a.png', mediaType: 'image/png' },
    { data: { n: 1 } },
  ];
  await ada.ask(sendMessage('1.0', { parts }));
  expect(model.calls[0].json.messages[0].content).toEqual([
    { type: 'image_url', image_url: { url: 'data:image/png;base64,iVBO' } },
    { type: 'text', text: '[file: a.csv]\na,b' },
    { type: 'text', text: '[file: image/png, http://files.invalid/a.png]' },
    { type: 'text', text: '{"n":1}' },
  ]);
});

test('each piece is streamed as the model gives it, and the whole reply ends the stream', async () => {
  const { model, ada } = await modelled();
  const stalled = model.stall();
  const reader = (await ada.open(streamed(saying('hi')))).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  while (!text.includes('Well')) text += (await reader.read()).value;
  (await stalled).finish(', then');
  for (let next = await reader.read(); !next.done; next = await reader.read()) text += next.value;

  const [first, ...rest] = eventsIn(text).map(({ result }) => result);
  const last = rest.pop();
  expect(first).toMatchObject({ kind: 'task', status: { state: 'working' } });
  expect(rest.map(({ artifact, append, lastChunk }) => [wordsIn(artifact), append, lastChunk])).toEqual([
    ['Well', false, false],
    [', then', true, false],
    ['', true, true],
  ]);
  expect([last.final, last.status.state, wordsIn(last.status.message)]).toEqual([true, 'input-required', 'Well, then']);
});

test('a send can return at once; meanwhile another message is refused as busy, and a repeat waits for the same reply', async () => {
  const { model, ada } = await modelled();
  const [stalled, request] = [model.stall(), sendMessage('1.0')];
  const { task } = await ada.ask(withConfiguration(request, { returnImmediately: true }));
  expect([task.status.state, (await ada.get(task.id)).status.state]).toEqual(['TASK_STATE_WORKING', 'working']);
  expect((await ada.list({ status: 'TASK_STATE_WORKING' })).totalSize).toBe(1);
  const repeat = await ada.open(streamed(request));
  expectRefusal(await ada.post(saying('more', { taskId: task.id })), 409, 'CONVERSATION_BUSY');

  (await stalled).finish(' done');
  expect(wordsIn(eventsIn(await repeat.text()).at(-1).result.statusUpdate.status.message)).toBe('Well done');
  expect([await ada.history(task.id), model.calls.length]).toEqual([['hi', 'Well done'], 1]);
});

test('of concurrent messages to one conversation, one gets in', async () => {
  const { model, ada } = await modelled();
  const stalled = model.stall();
  const sends = Array.from({ length: 10 }, () =>
    ada.post(withConfiguration(saying('hi', { contextId: 'c' }), { blocking: false })),
  );
  expect((await Promise.all(sends)).map(({ status }) => status).sort()).toEqual([200, ...Array(9).fill(409)]);
  (await stalled).finish();
});

test('a caller who leaves does not cancel, and reads the reply later', async () => {
  const { model, ada } = await modelled();
  const [stalled, leave] = [model.stall(), new AbortController()];
  await ada.open(streamed(saying('hi')), { signal: leave.signal });
  const { finish } = await stalled;
  leave.abort();
  const [{ id }] = (await ada.list()).tasks;
  finish(' done');
  expect(await rested(ada, id)).toEqual(['input-required', 'Well done']);
});

test('cancel aborts the request to the model, and tells whoever is waiting', async () => {
  const { model, ada } = await modelled();
  const stalled = model.stall();
  const waiting = ada.say('hi');
  const { closed } = await stalled;
  const [{ id }] = (await ada.list()).tasks;
  expect((await ada.cancel(id)).status.state).toBe('canceled');
  await closed;
  expect([(await waiting).status.state, await ada.history(id)]).toEqual(['canceled', ['hi']]);
});

test.each([
  [
    'an error status',
    (_, response) => sendJson(response, { error: { message: 'key sk-leak is bad' } }, 401),
    'HTTP 401',
  ],
  ['a redirect', (_, response) => response.writeHead(307, { location: '/sk-leak' }).end(), 'HTTP 307'],
  ['a stream that stops short', (_, response) => sse(response, delta({ content: 'Half' })).end(), 'broke off'],
  ['a connection that breaks', (_, response) => response.destroy(), 'connection to the model endpoint failed'],
  [
    'an error in its stream',
    (_, response) => sse(response, { error: { message: 'sk-leak' } }).end(),
    'reported an error',
  ],
  [
    'an ending that says error',
    (_, response) => sse(response, delta({ content: 'Half' }, 'error'), '[DONE]').end(),
    'reported an error',
  ],
  [
    'an ending that says abort',
    (_, response) => sse(response, delta({ content: 'Half' }, 'abort'), '[DONE]').end(),
    'broke off',
  ],
  [
    'an error object',
    (_, response) => sse(response, delta({ content: 'Half' }), { object: 'error' }, '[DONE]').end(),
    'reported an error',
  ],
  [
    'an error field',
    (_, response) => sse(response, delta({ content: 'Half' })).end('error: {"message":"sk-leak"}\n\ndata: [DONE]\n\n'),
    'reported an error',
  ],
  [
    'half a tool call',
    (_, response) =>
      sse(
        response,
        delta({ tool_calls: [{ function: { name: 'a', arguments: '{"message":"Delete all' } }] }, 'length'),
      ).end(),
    'middle of a tool call',
  ],
  ['a page', (_, response) => response.end('<html>sk-leak'), 'not usable JSON'],
  ['nothing', says(), 'empty reply'],
])('a turn whose model answers with %s says that it failed, and the conversation goes on', async (_, step, words) => {
  const { model, ada, agent } = await modelled();
  model.script.push(step, says('Back'));
  const failed = await ada.say('first');
  expect([failed.status.state, wordsIn(failed.status.message)]).toEqual(['failed', expect.stringContaining(words)]);
  expect((await ada.get(failed.id)).status).toEqual(failed.status);
  const traces = await scene.admin.get(`/traces?agentId=${agent.id}`);
  expect(traces.body.items.at(-1)).toMatchObject({ kind: 'inbound', outcome: 'AGENT_ERROR', taskId: failed.id });
  expect(JSON.stringify(failed) + traces.text).not.toContain('sk-leak');
  expect(JSON.stringify(failed)).not.toContain(model.host);

  expect((await ada.say('second', { taskId: failed.id })).status.state).toBe('input-required');
  expect([chatOf(model), await ada.history(failed.id)]).toEqual([['user: first\nsecond'], ['first', 'second', 'Back']]);
});

test('text in parts is read, and an answer is whole at its last event, whatever the connection does then', async () => {
  const { model, ada } = await modelled();
  const inParts = { ...delta({ content: [{ type: 'text', text: 'Do not ' }] }), error: null };
  model.script.push((_, response) => sse(response, inParts, delta({ content: 'take it' }), '[DONE]'));
  expect(wordsIn((await ada.say('hi')).status.message)).toBe('Do not take it');
});

test('a conversation that outgrows its model goes on with less history', async () => {
  const { model, ada } = await modelled();
  model.onCall = (request, response) =>
    request.json.messages.length > 5 ? sendJson(response, {}, 400) : says('Yes')(request, response);
  for (const text of 'abcdefgh') expect((await ada.say(text, { contextId: 'c' })).status.state).toBe('input-required');
  expect(chatOf(model)).toEqual(['user: g', 'assistant: Yes', 'user: h']);
});

test('an image that a turn failed on is not sent again', async () => {
  const { model, ada } = await modelled();
  model.script.push((_, response) => sendJson(response, {}, 500), says('Yes'));
  await ada.ask(sendMessage('1.0', { parts: [{ raw: 'iVBO', mediaType: 'image/png' }], contextId: 'c' }));
  await ada.say('hi', { contextId: 'c' });
  expect(chatOf(model)).toEqual(['user: [file: image/png, content not shown]\nhi']);
});

test('a message that the model refuses is not sent to it again, and an answer need not be streamed', async () => {
  const { model, ada } = await modelled();
  model.script.push((_, response) => sendJson(response, {}, 400));
  model.script.push((_, response) =>
    sendJson(response, { choices: [{ message: { content: 'Whole' }, finish_reason: 'stop' }] }),
  );
  const { contextId } = await ada.say('poison');
  expect(wordsIn((await ada.say('fine', { contextId })).status.message)).toBe('Whole');
  expect(chatOf(model)).toEqual(['user: fine']);
});

test.each([
  ['TOKEN_INVALID', ({ user }) => scene.admin.delete(`/users/${user.id}/tokens/${user.tokenId}`)],
  ['NO_FOLDER_ACCESS', ({ user }) => scene.admin.delete(`/folders/${scene.folder}/members/${user.id}`)],
  ['DEPLOYMENT_NOT_FOUND', ({ agent }) => scene.admin.delete(agent.path)],
])(
  'a change that would refuse a new call with %s ends the turns under way, listened to or not',
  async (code, change) => {
    const bed = await modelled();
    const stalls = [bed.model.stall(), bed.model.stall()];
    await bed.ada.begin('unheard');
    const stream = await bed.ada.open(streamed(saying('heard')));
    const closings = (await Promise.all(stalls)).map(({ closed }) => closed);
    let text = '';
    const reading = (async () => {
      for await (const piece of stream.body.pipeThrough(new TextDecoderStream())) text += piece;
    })();
    await Promise.all([expect(reading).rejects.toThrow(), change(bed), ...closings]);
    expect(text).toContain(code);
    await vi.waitFor(async () => expect((await scene.admin.get('/status')).body.openCalls).toBe(0), 10_000);
  },
);

test('after kill -9 in the middle of a turn, every message is there, the turn has failed, and the conversation goes on', async () => {
  const { model, ada } = await modelled();
  model.script.push(says('One'));
  const { id, contextId } = await ada.say('first');
  const [stalled, second] = [model.stall(), saying('second', { contextId })];
  await ada.ask(withConfiguration(second, { blocking: false }));
  await stalled;
  await scene.gateway.kill();
  await scene.gateway.start();

  expect(await rested(ada, id)).toEqual(['failed', expect.stringContaining('interrupted')]);
  const totals = await Promise.all(
    ['FAILED', 'WORKING'].map(async (state) => (await ada.list({ status: `TASK_STATE_${state}` })).totalSize),
  );
  expect([totals, (await ada.ask(second)).status.state, model.calls.length]).toEqual([[1, 0], 'failed', 2]);
  model.script.push(says('Three'));
  expect((await ada.say('third', { contextId })).id).toBe(id);
  expect(await ada.history(id)).toEqual(['first', 'One', 'second', 'third', 'Three']);
  expect((await scene.gateway.offline(['audit', 'verify'])).code).toBe(0);
});

test('a shutdown that cuts a turn short records why', async () => {
  const { model, ada } = await modelled();
  const stalled = model.stall();
  const { id } = await ada.begin('hi');
  await stalled;
  expect(await scene.gateway.kill('SIGTERM')).toBe(0);
  await scene.gateway.start();
  expect(await rested(ada, id)).toEqual(['failed', expect.stringContaining('shutting down')]);
});
