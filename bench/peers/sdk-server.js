// An echo agent on the official SDK, with its in-memory store and no authentication. Each task waits for more input.
import { randomUUID } from 'node:crypto';
import { DefaultRequestHandler, InMemoryTaskStore } from 'a2a-v03/server';
import { jsonRpcHandler, UserBuilder } from 'a2a-v03/server/express';
import express from 'express';
import { CARD } from '../payloads.js';

const executor = {
  async execute({ taskId, contextId, userMessage, task }, bus) {
    const message = {
      kind: 'message',
      messageId: randomUUID(),
      role: 'agent',
      parts: userMessage.parts,
      taskId,
      contextId,
    };
    const status = { state: 'input-required', message, timestamp: new Date().toISOString() };
    if (!task)
      bus.publish({ kind: 'task', id: taskId, contextId, status: { state: 'working' }, history: [userMessage] });
    bus.publish({ kind: 'status-update', taskId, contextId, status, final: true });
    bus.finished();
  },
  cancelTask: async () => {},
};

const requestHandler = new DefaultRequestHandler(CARD, new InMemoryTaskStore(), executor);
const server = express()
  .use(express.json({ limit: '32mb' }), jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  .listen(0, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
