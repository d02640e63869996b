import { expect, test } from 'vitest';
import { rpc, sendMessage, V1 } from '../../support/a2a.js';
import { deploy, eventsIn, saying, streamed, talk, withConfiguration, wordsIn } from '../../support/inbound.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
async function echoing() {
  const agent = await deploy(scene.admin, scene.folder);
  return { agent, ada: talk(agent, await scene.newUser()), bob: talk(agent, await scene.newUser()) };
}
const expectRpcError = (reply, code) => expect(reply.body.error?.code, reply.text).toBe(code);

test('a message with no kind starts a conversation, whose task waits for input with the reply', async () => {
  const { ada } = await echoing();
  const { body } = await ada.post(
    '{"jsonrpc":"2.0","id":"1","method":"message/send","params":{"message":{"messageId":"m1","role":"user","parts":[{"kind":"text","text":"hi"}]}}}',
  );
  const ids = { taskId: body.result.id, contextId: body.result.contextId };
  const reply = { kind: 'message', role: 'agent', parts: [{ kind: 'text', text: 'hi' }], ...ids };
  expect(body).toMatchObject({
    jsonrpc: '2.0',
    id: '1',
    result: {
      kind: 'task',
      status: { state: 'input-required', message: reply },
      history: [{ messageId: 'm1', role: 'user', ...ids }, reply],
    },
  });
});

test('the reply takes the form of the request, whatever the header says', async () => {
  const { ada } = await echoing();
  for (const headers of [{}, V1, { 'a2a-version': '0.3' }, { 'a2a-version': '7' }]) {
    expect((await ada.ask(sendMessage('0.3'), headers)).status.state).toBe('input-required');
    const { task } = await ada.ask(sendMessage('1.0'), headers);
    expect(task.status).toMatchObject({
      state: 'TASK_STATE_INPUT_REQUIRED',
      message: { role: 'ROLE_AGENT', parts: [{ text: 'hi' }] },
    });
    expect(JSON.stringify(task)).not.toContain('kind');
  }
});

test('a contextId, a taskId or both continue the same task, and get gives as much history as is asked for', async () => {
  const { ada } = await echoing();
  const { id, contextId } = await ada.say('1');
  for (const [text, ids] of [
    ['2', { contextId }],
    ['3', { taskId: id }],
    ['4', { taskId: id, contextId }],
    ['5', { context_id: contextId }],
  ]) {
    const task = await ada.say(text, ids);
    expect([task.id, task.contextId, task.history.map(wordsIn)]).toEqual([id, contextId, [text, text]]);
  }
  expect(await ada.history(id)).toEqual([...'1122334455']);
  expect((await ada.get(id, 3)).history.map(({ role }) => role)).toEqual(['agent', 'user', 'agent']);
  expect(await ada.get(id, 0)).not.toHaveProperty('history');
  expect(wordsIn((await ada.get(id, 0)).status.message)).toBe('5');
  const sendWith = async (text, historyLength) =>
    (await ada.ask(withConfiguration(saying(text, { contextId }), { historyLength }))).history?.map(wordsIn);
  expect([await sendWith('6', 5), await sendWith('7', 1), await sendWith('8', 0)]).toEqual([
    [...'45566'],
    ['7'],
    undefined,
  ]);

  expectRpcError(await ada.post(saying('x', { taskId: id, contextId: 'another' })), -32602);
  expectRpcError(await ada.post(saying('x', { taskId: 'unknown' })), -32001);
});

test('a contextId that is new, or whose task was canceled, starts a conversation under that id', async () => {
  const { ada } = await echoing();
  const contextId = 'mine \u0000 \ud800 "é"';
  const ids = [];
  for (let round = 0; round < 6; round++) {
    const task = await ada.say(`first ${round}`, { contextId });
    expect([task.contextId, (await ada.say('second', { contextId })).id]).toEqual([contextId, task.id]);
    expect(await ada.history(task.id)).toEqual([`first ${round}`, `first ${round}`, 'second', 'second']);
    expect((await ada.cancel(task.id)).status.state).toBe('canceled');
    ids.push(task.id);
  }
  expect(new Set(ids).size).toBe(6);
  expect((await ada.list({ contextId })).tasks.map(({ id }) => id).sort()).toEqual(ids.toSorted());
  expect((await ada.get(ids[0])).status.state).toBe('canceled');
  expectRpcError(await ada.post(saying('more', { taskId: ids[0] })), -32004);
  expectRpcError(await ada.post(rpc('tasks/cancel', { id: ids[0] })), -32002);
});

test('to anyone else, and at any other agent, a conversation does not exist', async () => {
  const agent = await deploy(scene.admin, scene.folder);
  const owner = await scene.newUser();
  const { id, contextId } = await talk(agent, owner).say('private');
  const strangers = [
    talk(agent, await scene.newUser()),
    talk(agent, scene.admin),
    talk(await deploy(scene.admin, scene.folder), owner),
  ];
  for (const stranger of strangers) {
    for (const method of [
      'tasks/get',
      'tasks/cancel',
      'tasks/resubscribe',
      'GetTask',
      'CancelTask',
      'SubscribeToTask',
    ]) {
      expectRpcError(await stranger.post(rpc(method, { id })), -32001);
    }
    expectRpcError(await stranger.post(saying('mine', { taskId: id })), -32001);
    expect(await stranger.list()).toMatchObject({ tasks: [], totalSize: 0 });
    const own = await stranger.say('mine', { contextId });
    expect([own.id === id, await stranger.history(own.id)]).toEqual([false, ['mine', 'mine']]);
  }
  expect(await talk(agent, owner).history(id)).toEqual(['private', 'private']);
});

test('a repeat gives the first result, and one that differs in anything is a new message', async () => {
  const { ada, bob } = await echoing();
  const opening = saying('hello', { messageId: 'm1' });
  const [first, ...copies] = await Promise.all(Array.from({ length: 10 }, () => ada.ask(opening)));
  expect(copies).toEqual(Array(9).fill(first));
  const next = saying('hello', { messageId: 'm1', contextId: first.contextId });
  const second = await ada.ask(next);
  await ada.say('other', { messageId: 'm1', contextId: first.contextId });
  expect([
    await ada.ask(opening),
    await ada.ask(next),
    await ada.say('hello', { messageId: 'm1', taskId: first.id }),
  ]).toEqual([first, second, second]);
  expect(eventsIn((await ada.post(streamed(opening))).text).at(-1).result.status).toEqual(first.status);
  expect(await ada.history(first.id)).toEqual(['hello', 'hello', 'hello', 'hello', 'other', 'other']);

  const others = [await ada.say('other', { messageId: 'm1' }), await ada.say('hello'), await bob.ask(opening)];
  expect(new Set([first, ...others].map(({ id }) => id)).size).toBe(4);
});

test('a repeat does not undo a cancel, and a new message that races one gets in on either side of it', async () => {
  const { ada } = await echoing();
  const request = saying('hi', { contextId: 'c' });
  const first = await ada.ask(request);
  await ada.cancel(first.id);
  expect([await ada.ask(request), (await ada.list()).totalSize]).toEqual([first, 1]);
  for (let round = 0; round < 10; round++) {
    const { id } = await ada.say('open', { contextId: 'c' });
    const [, raced] = await Promise.all([ada.cancel(id), ada.say('raced', { contextId: 'c' })]);
    expect(await ada.history(raced.id)).toContain('raced');
  }
});

test('text, data and file parts come out as they went in, in either version', async () => {
  const { ada } = await echoing();
  const older = [
    { kind: 'text', text: 'a \u0000 \ud83d 😀', metadata: { n: 1 } },
    { kind: 'text', text: '' },
    { kind: 'data', data: { rows: [1, null, { kind: 'text' }] } },
    { kind: 'file', file: { bytes: '+/8=', name: 'a.bin', mimeType: 'application/octet-stream' } },
    { kind: 'file', file: { uri: 'https://files.invalid/a.png' } },
  ];
  const newer = [
    { text: 'a \u0000 \ud83d 😀', metadata: { n: 1 } },
    { text: '' },
    { data: { rows: [1, null, { kind: 'text' }] } },
    { raw: '+/8=', filename: 'a.bin', mediaType: 'application/octet-stream' },
    { url: 'https://files.invalid/a.png' },
  ];
  const task = await ada.ask(sendMessage('0.3', { parts: older, metadata: { a: 1 }, referenceTaskIds: ['t'] }));
  expect(task.status.message.parts).toEqual(older);
  const { history } = await ada.ask(rpc('GetTask', { id: task.id }));
  expect(history).toMatchObject([{ metadata: { a: 1 }, referenceTaskIds: ['t'] }, {}]);
  expect(history.map(({ parts }) => parts)).toEqual([newer, newer]);

  const sent = await ada.ask(
    sendMessage('1.0', { parts: [{ data: [1] }, { data: null }, { raw: '-_\n8', media_type: 'a/b' }] }),
  );
  expect(sent.task.status.message.parts).toEqual([{ data: [1] }, { data: null }, { raw: '+/8=', mediaType: 'a/b' }]);
  expect((await ada.get(sent.task.id)).status.message.parts[0]).toEqual({ kind: 'data', data: { value: [1] } });
});

test.each([0, 300_000])('numbers in data keep every digit, beside %i bytes of text', async (length) => {
  const { ada } = await echoing();
  const data = '{"id":12345678901234567890,"far":1e999,"list":[0.10000000000000000001,"\\u00e9"]}';
  const request = (method) =>
    `\ufeff{"jsonrpc":"2.0","id":1,"method":"${method}","params":{"message":{"messageId":"${method}","role":"user","metadata":${data},
      "parts":[{"data":${data.replaceAll(',', ',\r\n')}},{"data":[${data}]},{"text":"${'x'.repeat(length)}"}]}}}`;
  const [sent, stream] = [await ada.post(request('message/send')), await ada.post(request('SendStreamingMessage'))];
  const got = await ada.post(rpc('GetTask', { id: sent.body.result.id }));
  for (const { text } of [sent, got]) expect(text.split(data)).toHaveLength(8);
  expect(sent.text).toContain(`"data":{"value":[${data}]}`);
  expect(eventsIn(stream.text).at(-1).result.statusUpdate.status.message.parts[1].data[0].list[1]).toBe('é');
  expectRefusal(
    await ada.post(request('message/send').replace('"metadata":', '"metadata":[1e999],"other":')),
    200,
    'INVALID_PARAMS',
  );
});

test('data may have any number of values within the limit, and the rest of a message far fewer', async () => {
  const { ada } = await echoing();
  const rows = Array.from({ length: 200_000 }, (_, id) => ({ id }));
  expect(
    (await ada.ask(sendMessage('1.0', { parts: [{ data: { rows } }] }))).task.status.message.parts[0].data.rows,
  ).toHaveLength(200_000);
  expectRefusal(
    await ada.post(sendMessage('1.0', { parts: rows.map(() => ({ text: 'a' })) })),
    413,
    'TOO_LARGE',
    '100000 values',
  );
});

test('a history of large files comes whole', async () => {
  const { ada } = await echoing();
  const files = ['a', 'b', 'c'].map((fill) => ({
    kind: 'file',
    file: { bytes: Buffer.alloc(1_500_000, fill).toString('base64') },
  }));
  let id;
  for (const file of files) ({ id } = await ada.ask(sendMessage('0.3', { parts: [file], contextId: 'files' })));
  const { history } = await ada.get(id);
  expect(history.map(({ parts }) => files.findIndex(({ file }) => file.bytes === parts[0].file.bytes))).toEqual([
    0, 0, 1, 1, 2, 2,
  ]);
});

test('a listing pages through the caller’s own, the last to change first, and filters them', async () => {
  const { ada, bob } = await echoing();
  const tasks = [];
  for (const text of 'abcde') tasks.push(await ada.say(text));
  await bob.say('not hers');
  const canceled = await ada.cancel(tasks[0].id);

  const pages = [await ada.list({ pageSize: 2 })];
  while (pages.at(-1).nextPageToken !== '')
    pages.push(await ada.list({ pageSize: 2, pageToken: pages.at(-1).nextPageToken }));
  const listed = pages.flatMap((page) => page.tasks);
  const times = listed.map(({ status }) => status.timestamp);
  expect([pages.map(({ totalSize }) => totalSize), times]).toEqual([[5, 5, 5], times.toSorted().reverse()]);
  expect(listed.map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
  expect(listed[0]).not.toHaveProperty('history');

  const found = async (params) => (await ada.list(params)).tasks.map(({ id }) => id);
  expect(await found({ status: 'TASK_STATE_CANCELED' })).toEqual([canceled.id]);
  expect(await found({ statusTimestampAfter: canceled.status.timestamp })).toContain(canceled.id);
  expect(await found({ statusTimestampAfter: '2999-01-01T00:00:00Z' })).toEqual([]);
  expect((await ada.list({ contextId: tasks[1].contextId, historyLength: 5 })).tasks[0].history.map(wordsIn)).toEqual([
    'b',
    'b',
  ]);
  for (const params of [
    { pageSize: 0 },
    { pageToken: 'x' },
    { status: 'BUSY' },
    { statusTimestampAfter: '1' },
    { historyLength: -1 },
  ]) {
    expectRpcError(await ada.post(rpc('ListTasks', params)), -32602);
  }
});

test("what is not offered gets the protocol's own error", async () => {
  const { ada } = await echoing();
  const { id } = await ada.say('hi');
  const push = { url: 'https://hook.invalid/' };
  const cases = [
    [rpc('tasks/resubscribe', { id }), -32004],
    [rpc('SubscribeToTask', { id }), -32004],
    [rpc('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: push }), -32003],
    [rpc('ListTaskPushNotificationConfigs', { taskId: id }), -32003],
    [withConfiguration(saying('hi'), { pushNotificationConfig: push }), -32003],
    [rpc('agent/getAuthenticatedExtendedCard'), -32007],
    [rpc('GetExtendedAgentCard'), -32004],
    [rpc('tasks/send', {}), -32601],
  ];
  for (const [request, code] of cases) expectRpcError(await ada.post(request), code);
});

test('a bad request is refused with its cause, and nothing of it is kept', async () => {
  const { ada } = await echoing();
  const message = (more) => sendMessage('0.3', more);
  const cases = [
    [message({ parts: [] }), 'at least one part'],
    [message({ parts: [{ kind: 'text' }] }), 'parts[0] must hold exactly one'],
    [message({ parts: [{ text: 'a' }, { text: 'a', data: {} }] }), 'parts[1] must hold exactly one'],
    [message({ parts: [{ text: 5 }] }), 'must be a string'],
    [message({ parts: [{ raw: 'not base64!' }] }), 'base64'],
    [message({ role: 'agent' }), 'role must be user'],
    [message({ messageId: undefined }), 'messageId must be given'],
    [rpc('message/send', {}), 'params.message must be given'],
  ];
  for (const [request, words] of cases) expectRefusal(await ada.post(request), 200, 'INVALID_PARAMS', words);
  expectRefusal(await ada.post({ ...message(), jsonrpc: '1.0' }), 200, 'INVALID_REQUEST');
  expectRefusal(await ada.post('{"jsonrpc":'), 200, 'NOT_JSON');
  expectRpcError(await ada.post(message(), { 'content-type': 'text/plain' }), -32005);
  expectRefusal(await ada.post(message({ messageId: 'x'.repeat(257) })), 413, 'TOO_LARGE');
  expect((await ada.list()).totalSize).toBe(0);
  expect((await scene.admin.get('/status')).body.openCalls).toBe(0);
});
