import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { call, openCall, rpc, sendMessage, sseEvent } from './a2a.js';
import { startGateway } from './gateway.js';
import { answerWithTask, sendJson, startMockAgent } from './mock-agent.js';
import { readerOf } from './wire.js';

export const UPSTREAM_KEY = 'upstream-key-that-no-caller-has';
export const SSE = { 'content-type': 'text/event-stream' };

/** For what becomes true shortly, and has no event to wait on. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });

export const resultOf = (result) => ({ jsonrpc: '2.0', id: 1, result });
export const getTask = (id) => rpc('tasks/get', { id });
export const newTask = () => ({ id: randomUUID(), contextId: randomUUID() });

/** One built gateway for a test file, with a mock agent behind one key and two callers, Alice and Bob. */
export function useCallBed(options = {}) {
  const bed = {
    /** Another registration of the mock agent. */
    newAgent: (fields = {}, folder = bed.folder) =>
      bed.admin.newAgent(folder, {
        agentCardJson: bed.upstream.card,
        headers: [{ name: 'X-Api-Key', value: UPSTREAM_KEY }],
        ...fields,
      }),

    async edit(agent, changes) {
      expect((await bed.admin.patch(agent.path, changes)).status).toBe(200);
    },

    call: (who, body?, headers?, agent = bed.agent) => call(agent.a2aUrl, who.token, body, headers),

    answerWith(result) {
      bed.upstream.onCall = (_, response) => sendJson(response, resultOf(result));
    },

    /** Has the agent give this caller a task. */
    async giveTask(who, agent = bed.agent) {
      bed.upstream.onCall = answerWithTask;
      return (await bed.call(who, sendMessage(), {}, agent)).body.result;
    },

    /** Resolves to the agent's response to its next call, for the test to write. */
    nextCall: () => new Promise((resolve) => (bed.upstream.onCall = (_, response) => resolve(response))),

    /** A stream whose first event, a new task, the caller has read. `source` is the agent's end of it. */
    async openStream(who, agent = bed.agent, body = sendMessage()) {
      const [task, leaving, arrival] = [newTask(), new AbortController(), bed.nextCall()];
      const opening = openCall(agent.a2aUrl, who.token, body, {}, { signal: leaving.signal });
      const source = await arrival;
      const agentIsLeft = new Promise((resolve) => source.on('close', () => resolve(!source.writableEnded)));
      source.writeHead(200, SSE).write(sseEvent(task));
      const reader = readerOf(await opening);
      await reader.until(task.id);
      return { ...reader, task, source, agentIsLeft, leave: () => leaving.abort() };
    },

    status: async () => (await bed.admin.get('/status')).body,
    /** A counter of `GET /status`, over all nodes. */
    async count(name) {
      const replies = await Promise.all(bed.gateway.nodes.map(({ admin }) => admin.get('/status')));
      return replies.reduce((sum, { body }) => sum + body[name], 0);
    },
    openCalls: () => bed.count('openCalls'),
    /** Nodes store traces in batches, so only this fixes the order of two that different nodes served. */
    tracesStored: async () => bed.gateway.nodes.length > 1 && (await bed.lastTrace()),
    lastTrace: async (agent = bed.agent) => (await bed.admin.get(`/traces?agentId=${agent.id}&limit=1`)).body.items[0],
  };

  beforeAll(async () => {
    [bed.gateway, bed.upstream] = await Promise.all([startGateway(options), startMockAgent()]);
    bed.admin = bed.gateway.admin;
    bed.folder = await bed.admin.newFolder();
    [bed.alice, bed.bob] = [await bed.admin.newUser(bed.folder), await bed.admin.newUser(bed.folder)];
    bed.agent = await bed.newAgent();
  });
  beforeEach(() => {
    bed.upstream.onCall = answerWithTask;
    bed.upstream.calls.length = 0;
  });
  afterAll(() => Promise.all([bed.gateway.stop(), bed.upstream.stop()]));
  return bed;
}
