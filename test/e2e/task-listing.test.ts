import { beforeAll, expect, test } from 'vitest';
import { codeOf, rpc, V1 } from '../support/a2a.js';
import { newTask, resultOf, useCallBed } from '../support/call-bed.js';
import { sendJson } from '../support/mock-agent.js';

const bed = useCallBed();
const [alices, bobs] = [[], []];
beforeAll(async () => {
  for (let count = 0; count < 7; count++) alices.push(await bed.giveTask(bed.alice));
  for (let count = 0; count < 3; count++) bobs.push(await bed.giveTask(bed.bob));
});

const unowned = (length) => Array.from({ length }, newTask);
const list = (who, params = {}, agent?) => bed.call(who, rpc('ListTasks', params), V1, agent);

/** Has the agent list these tasks in pages of its own size, with tokens that give away where each page starts. */
function serve(tasks, pageSize) {
  bed.upstream.onCall = ({ json }, response) => {
    const start = Number(json.params.pageToken?.split(':')[0] ?? 0);
    const end = start + pageSize;
    const nextPageToken = end < tasks.length ? `${end}:${tasks[end].id}` : '';
    sendJson(response, resultOf({ tasks: tasks.slice(start, end), nextPageToken, pageSize, totalSize: tasks.length }));
  };
}

async function allPages(who, pageSize) {
  const pages = [];
  do pages.push((await list(who, { pageSize, pageToken: pages.at(-1)?.nextPageToken })).body.result);
  while (pages.at(-1).nextPageToken !== '');
  return pages;
}

const mixed = () => [...alices.flatMap((task, index) => [...unowned(index * 3), task, bobs[index % 3]]), ...unowned(9)];

test.each([
  [1, 5],
  [3, 1],
  [3, 4],
  [2, 100],
  [7, 10],
  [50, 10],
])("pages of %i are full of the caller's own tasks, in order, from agent pages of %i", async (size, agentSize) => {
  serve(mixed(), agentSize);
  const pages = await allPages(bed.alice, size);
  expect(pages.flatMap(({ tasks }) => tasks)).toEqual(alices);
  expect(pages).toHaveLength(Math.ceil(alices.length / size));
  expect(Math.max(...pages.map(({ totalSize }) => totalSize))).toBe(alices.length);
});

test('a caller with no tasks cannot tell a busy agent from an idle one', async () => {
  const carol = await bed.admin.newUser(bed.folder);
  serve([], 10);
  const idle = await list(carol);
  serve(mixed(), 10);
  expect((await list(carol)).text).toBe(idle.text);
  expect(idle.body.result).toMatchObject({ tasks: [], nextPageToken: '', totalSize: 0 });
});

test("a page token shows nothing of the agent's, and works only for its caller and its agent", async () => {
  serve(mixed(), 2);
  const tokens = (await allPages(bed.alice, 1)).slice(0, -1).map(({ nextPageToken }) => nextPageToken);
  expect(new Set(tokens.map(({ length }) => length)).size).toBe(1);
  for (const token of tokens) expect(Buffer.from(token, 'base64url').toString()).not.toMatch(/[\da-f]{8}-/);

  bed.upstream.calls.length = 0;
  const refusals = [
    await list(bed.bob, { pageToken: tokens[0] }),
    await list(bed.alice, { pageToken: tokens[0] }, await bed.newAgent()),
    await list(bed.alice, { pageToken: `2:${bobs[0].id}` }),
    await list(bed.alice, { page_token: '2:' }),
  ];
  expect(refusals.map(({ body }) => body.error.code)).toEqual(Array(4).fill(-32602));
  expect(bed.upstream.calls).toEqual([]);
});

test('a listing is narrowed after a crash too, and its page tokens still work', async () => {
  serve(mixed(), 10);
  const { nextPageToken } = (await list(bed.alice, { pageSize: 2 })).body.result;
  await bed.gateway.kill();
  await bed.gateway.start();
  expect((await list(bed.alice, { pageToken: nextPageToken })).body.result.tasks).toEqual(alices.slice(2));
  expect((await list(bed.bob)).body.result.tasks).toEqual(bobs);
});

test('one request reads a bounded number of pages, and the next goes on from there', async () => {
  serve([...unowned(150), alices[0]], 1);
  await list(bed.alice);
  expect(bed.upstream.calls.length).toBeLessThan(150);
  expect((await allPages(bed.alice, 5)).flatMap(({ tasks }) => tasks)).toEqual([alices[0]]);
});

test('an agent that gives the same page for ever does not keep the listing going', async () => {
  bed.answerWith({ tasks: [alices[0]], nextPageToken: 'again' });
  expect((await list(bed.alice)).body.result).toMatchObject({ tasks: [alices[0]], nextPageToken: '' });
});

test('filters reach the agent, and a listing is narrowed under the 0.3 header too', async () => {
  serve(mixed(), 100);
  const filters = { contextId: alices[0].contextId, status: 'TASK_STATE_WORKING', includeArtifacts: true };
  expect((await bed.call(bed.alice, rpc('ListTasks', filters))).body.result.tasks).toEqual(alices);
  expect(bed.upstream.calls[0].json.params).toMatchObject(filters);
});

test("a task is left out if it only mentions the caller's, or if it mentions another's", async () => {
  const [mine, theirs] = [alices[0].id, bobs[0].id];
  const tasks = [
    { history: [{ taskId: mine }], metadata: { id: mine }, id: theirs },
    { ...newTask(), contextId: alices[0].contextId },
    { id: alices[1].id, history: [{ referenceTaskIds: [theirs] }] },
    { ...bobs[1], metadata: 'x'.repeat(17 * 1024 * 1024) },
    alices[2],
  ];
  bed.answerWith({ tasks, total_size: 5, others: tasks.slice(0, 1) });
  const { result } = (await list(bed.alice)).body;
  expect(result).toEqual({ tasks: [alices[2]], nextPageToken: '', pageSize: 50, totalSize: 1 });
});

test.each([0, 101, 1.5, 'many'])('a page size of %j is refused', async (pageSize) => {
  expect((await list(bed.alice, { pageSize })).body.error.code).toBe(-32602);
});

test("the agent's own error is passed on", async () => {
  const refusal = { jsonrpc: '2.0', id: 1, error: { code: -32602, message: 'No such status' } };
  bed.upstream.onCall = (_, response) => sendJson(response, refusal);
  expect((await list(bed.alice)).body).toEqual(refusal);
});

test.each(['<html>', '{"result":{"tasks":[', '{}', '{"error":"down"}', '{"result":[]}', '{"result":{"tasks":{}}}'])(
  'the reply %s is not taken for an empty listing',
  async (text) => {
    bed.upstream.onCall = (_, response) => response.end(text);
    expect(codeOf(await list(bed.alice))).toBe('REPLY_UNUSABLE');
  },
);

test('a result with nothing in it is an empty listing, as 1.0 may write one', async () => {
  bed.answerWith({});
  expect((await list(bed.alice)).body.result.tasks).toEqual([]);
});

test.each([[{ toString: 0 }], [[1]], [true], ['many'], [0], [101]])('a pageSize of %j is refused', async (pageSize) => {
  expect(codeOf(await list(bed.alice, { pageSize }))).toBe('INVALID_PARAMS');
});
