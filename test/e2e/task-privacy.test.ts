import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { codeOf, openCall, rpc, sendMessage, sseEvent, V1 } from '../support/a2a.js';
import { getTask, newTask, resultOf, useCallBed } from '../support/call-bed.js';
import { REQUESTS_NAMING_TASK } from '../support/json-spellings.js';
import { answerWithTask, cardFor, startMockAgent } from '../support/mock-agent.js';
import { readerOf } from '../support/wire.js';

const bed = useCallBed();

const inContext = (contextId) => sendMessage('0.3', { contextId });

/** Whether this caller can get the task, and whether they can send a message into its context. */
async function reach(who, { id, contextId }, agent = bed.agent) {
  bed.upstream.onCall = answerWithTask;
  const replies = [await bed.call(who, getTask(id), {}, agent), await bed.call(who, inContext(contextId), {}, agent)];
  return replies.map((reply) => codeOf(reply) ?? 'open');
}
const [OPEN, CLOSED] = [Array(2).fill('open'), ['TASK_NOT_FOUND', 'CONTEXT_TAKEN']];

async function crash() {
  await bed.gateway.kill();
  await bed.gateway.start();
}

async function anotherServer() {
  const server = await startMockAgent();
  onTestFinished(() => server.stop());
  return server;
}

test("no method of either version reaches another's task, under either header, before or after a crash", async () => {
  const task = await bed.giveTask(bed.alice);
  for (const before of [() => {}, crash]) {
    await before();
    bed.answerWith({});
    for (const { method, place, params } of REQUESTS_NAMING_TASK) {
      for (const headers of [{}, V1]) {
        bed.upstream.calls.length = 0;
        const request = rpc(method, params(task.id));
        const refused = { status: 200, body: { id: 1, error: { code: -32001 } } };
        expect(await bed.call(bed.bob, request, headers), `${method} with ${place}`).toMatchObject(refused);
        expect(bed.upstream.calls).toEqual([]);
        expect((await bed.call(bed.alice, request, headers)).body).toEqual(resultOf({}));
      }
    }
    expect(await reach(bed.bob, task)).toEqual(CLOSED);
  }
});

test("another's task looks just like one that never was, also to an administrator", async () => {
  const { id } = await bed.giveTask(bed.alice);
  const answer = async (taskId) => (await bed.call(bed.admin, getTask(taskId))).text.replace(/[\da-f]{32}/, '');
  expect(await answer(id)).toBe(await answer(randomUUID()));
  expect(bed.upstream.calls).toHaveLength(1);
});

test("a task of one's own is no cover for another's in the same request", async () => {
  const [alices, bobs] = [await bed.giveTask(bed.alice), await bed.giveTask(bed.bob)];
  for (const request of [
    sendMessage('1.0', { taskId: bobs.id, referenceTaskIds: [bobs.id, alices.id] }),
    sendMessage('0.3', { taskId: bobs.id, contextId: alices.contextId }),
    rpc('tasks/get', { id: bobs.id, taskId: alices.id }),
    rpc('tasks/pushNotificationConfig/set', { taskId: bobs.id, id: alices.id }),
    rpc('ListTasks', { contextId: alices.contextId }),
  ]) {
    expect(CLOSED).toContain(codeOf(await bed.call(bed.bob, request)));
  }
  expect(bed.upstream.calls).toHaveLength(2);
});

test('a task belongs to the identity, whichever of its tokens is used', async () => {
  const task = await bed.giveTask(bed.alice);
  const { body: second } = await bed.admin.post(`/users/${bed.alice.id}/tokens`, { name: 'second' });
  expect(await reach(second, task)).toEqual(OPEN);
});

test('a context belongs to the first who chooses it, also when two choose it at once', async () => {
  bed.answerWith({});
  for (let round = 0; round < 10; round++) {
    const request = inContext(randomUUID());
    const replies = await Promise.all([bed.alice, bed.bob].map((who) => bed.call(who, request)));
    expect(replies.map((reply) => reply.body.error?.code).sort()).toEqual([-32602, undefined]);
  }
  expect(bed.upstream.calls).toHaveLength(10);
});

test('a task is owned from its first event on, though the gateway is killed in the middle of the stream', async () => {
  const { task } = await bed.openStream(bed.alice);
  await crash();
  expect(await reach(bed.bob, task)).toEqual(CLOSED);
  expect(await reach(bed.alice, task)).toEqual(OPEN);
});

describe("a reply that names another's", () => {
  test.each(['id', 'contextId'])('%s becomes a 502 that names the cure', async (field) => {
    const task = await bed.giveTask(bed.alice);
    bed.answerWith({ ...newTask(), [field]: task[field], metadata: 'confidential' });
    const { status, body, text } = await bed.call(bed.bob);
    expect(status).toBe(502);
    expect(body.error.message).toMatch(/tasks.*shared/);
    expect(text).not.toMatch(new RegExp(`confidential|${task[field]}`));
    expect(await reach(bed.alice, task)).toEqual(OPEN);
  });

  test('task in a later event ends the stream before that event', async () => {
    const { id } = await bed.giveTask(bed.alice);
    const stream = await bed.openStream(bed.bob);
    stream.source.write(sseEvent({ metadata: 'confidential', statusUpdate: { taskId: id } }));
    const { text, isComplete } = await stream.rest();
    expect(text).toMatch(/event: error\ndata: .*shared/);
    expect(text).not.toContain('confidential');
    expect([isComplete, await stream.agentIsLeft]).toEqual([false, true]);
  });

  test.each([
    [1_000_000, { status: 502, isComplete: true }],
    [3_000_000, { status: 200, isComplete: false }],
  ])('task after %i bytes gives %j', async (length, outcome) => {
    const { id } = await bed.giveTask(bed.alice);
    bed.answerWith({ metadata: 'x'.repeat(length), id });
    const response = await openCall(bed.agent.a2aUrl, bed.bob.token);
    const { text, isComplete } = await readerOf(response).rest();
    expect({ status: response.status, isComplete }).toEqual(outcome);
    expect(text.slice(-1000)).not.toContain(id);
  });
});

test('a reply whose id is too long to have an owner is not passed on', async () => {
  bed.answerWith({ id: 'x'.repeat(257) });
  expect(await bed.call(bed.alice)).toMatchObject({ status: 502, body: { error: { code: -32006 } } });
});

describe('shared tasks', () => {
  test('are open to all and audited, and their owners hold again once they are private', async () => {
    const agent = await bed.newAgent();
    const earlier = await bed.giveTask(bed.alice, agent);
    await bed.edit(agent, { tasks: 'shared' });
    const meanwhile = await bed.giveTask(bed.alice, agent);
    for (const task of [earlier, meanwhile]) expect(await reach(bed.bob, task, agent)).toEqual(OPEN);
    expect(JSON.stringify((await bed.admin.get(`${agent.path}/history`)).body.items[1])).toContain('shared');

    await bed.edit(agent, { tasks: 'private' });
    for (const task of [earlier, meanwhile]) {
      expect(await reach(bed.bob, task, agent)).toEqual(CLOSED);
      expect(await reach(bed.alice, task, agent)).toEqual(OPEN);
    }
  });

  test.each([
    ['getting', (id) => getTask(id), (task) => task],
    ['continuing', (taskId) => sendMessage('0.3', { taskId }), (task) => task],
    ['listing', () => rpc('ListTasks', {}), (task) => ({ tasks: [task] })],
    ["listing by an agent's own method", () => rpc('tasks/list', {}), (task) => ({ tasks: [task] })],
  ])("that have no owner do not become one's own by %s", async (_, request, result) => {
    const [shared, task] = [await bed.newAgent({ tasks: 'shared' }), newTask()];
    bed.answerWith(result(task));
    expect((await bed.call(bed.bob, request(task.id), {}, shared)).body.result).toEqual(result(task));
    expect(codeOf(await bed.call(bed.bob, getTask(task.id)))).toBe('TASK_NOT_FOUND');
  });
});

describe('owners are kept by destination', () => {
  test('so a second registration, in any folder and at any path, opens nothing', async () => {
    const first = await bed.newAgent();
    const task = await bed.giveTask(bed.alice, first);
    await bed.admin.delete(first.path);
    const folder = await bed.admin.newFolder();
    const carol = await bed.admin.newUser(folder);
    const second = await bed.newAgent({ agentCardJson: cardFor(`${bed.upstream.origin}/other?a=1`) }, folder);
    expect(await reach(carol, task, second)).toEqual(CLOSED);
    expect(await reach(bed.alice, task)).toEqual(OPEN);
  });

  test("so one server's ids say nothing about another's", async () => {
    const task = await bed.giveTask(bed.alice);
    const elsewhere = await bed.newAgent({ agentCardJson: (await anotherServer()).card });
    expect(await reach(bed.bob, task, elsewhere)).toEqual(['TASK_NOT_FOUND', 'open']);
    expect((await reach(bed.alice, task, elsewhere))[0]).toBe('TASK_NOT_FOUND');
  });

  test('and follow an agent that moves, for every registration at its new address', async () => {
    const [agent, { card }] = [await bed.newAgent(), await anotherServer()];
    const task = await bed.giveTask(bed.alice, agent);
    await bed.edit(agent, { agentCardJson: card, confirmOrigin: true });
    const second = await bed.newAgent({ agentCardJson: card });
    expect(await reach(bed.bob, task, agent)).toEqual(CLOSED);
    expect(await reach(bed.alice, task, agent)).toEqual(OPEN);

    await bed.admin.delete(agent.path);
    await crash();
    expect(await reach(bed.bob, task, second)).toEqual(CLOSED);
  });

  test('and a task is recorded where it came from, though the agent moves while the call is open', async () => {
    const [old, task] = [await anotherServer(), newTask()];
    const agent = await bed.newAgent({ agentCardJson: old.card });
    const arrival = new Promise((resolve) => (old.onCall = (_, response) => resolve(response)));
    const reply = bed.call(bed.bob, sendMessage(), {}, agent);
    const response = await arrival;
    await bed.edit(agent, { agentCardJson: bed.upstream.card, confirmOrigin: true });
    response.end(JSON.stringify(resultOf(task)));
    await reply;
    expect(codeOf(await bed.call(bed.bob, getTask(task.id)))).toBe('TASK_NOT_FOUND');
    expect((await reach(bed.bob, task, agent))[0]).toBe('open');
  });
});
