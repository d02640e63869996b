import { once } from 'node:events';
import * as client03 from 'a2a-v03/client';
import * as server03 from 'a2a-v03/server';
import * as express03 from 'a2a-v03/server/express';
import * as v1 from 'a2a-v1';
import * as client1 from 'a2a-v1/client';
import * as server1 from 'a2a-v1/server';
import * as express1 from 'a2a-v1/server/express';
import express from 'express';
import { sendMessage } from './a2a.js';
import { cardFor } from './mock-agent.js';

/** How each official SDK writes the same things, so that one test can drive either. */
export const SDKS = {
  '0.3': {
    client: client03,
    server: server03,
    routes: express03,
    card: (url) => ({ ...cardFor(url, ['0.3']), supportsAuthenticatedExtendedCard: true }),
    task: (id, contextId) => ({ kind: 'task', id, contextId, status: { state: 'submitted' } }),
    update: (taskId, contextId, state) => ({
      kind: 'status-update',
      taskId,
      contextId,
      status: { state },
      final: state !== 'working',
    }),
    message: (more) => sendMessage('0.3', more).params,
    stateOf: (event) => event.status.state,
  },
  '1.0': {
    client: client1,
    server: server1,
    routes: express1,
    card: (url) =>
      v1.AgentCard.fromJSON({ ...cardFor(url, ['1.0']), capabilities: { streaming: true, extendedAgentCard: true } }),
    task: (id, contextId) =>
      server1.AgentEvent.task(v1.Task.fromJSON({ id, contextId, status: { state: 'TASK_STATE_SUBMITTED' } })),
    update(taskId, contextId, name) {
      const state = `TASK_STATE_${name.toUpperCase().replace('-', '_')}`;
      return server1.AgentEvent.statusUpdate(
        v1.TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state } }),
      );
    },
    message: (more) => v1.SendMessageRequest.fromJSON(sendMessage('1.0', more).params),
    stateOf: (event) =>
      v1.TaskState[(event.payload?.value ?? event).status.state]
        .replace('TASK_STATE_', '')
        .replace('_', '-')
        .toLowerCase(),
  },
};

/** An agent on an official server SDK, which answers only to its key. Each of its tasks ends up waiting for input. */
export async function startSdkAgent(version, key) {
  const sdk = SDKS[version];
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  const contexts = new Map();
  const executor = {
    async execute({ taskId, contextId }, bus) {
      contexts.set(taskId, contextId);
      bus.publish(sdk.task(taskId, contextId));
      for (const state of ['working', 'input-required']) bus.publish(sdk.update(taskId, contextId, state));
      bus.finished();
    },
    async cancelTask(taskId, bus) {
      bus.publish(sdk.update(taskId, contexts.get(taskId), 'canceled'));
      bus.finished();
    },
  };
  const card = sdk.card(`${origin}/rpc`);
  const extended = async () => ({ ...card, description: `Extended, and kept at ${origin}` });
  const { DefaultRequestHandler, InMemoryTaskStore } = sdk.server;
  const defaults = [undefined, undefined, undefined];
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor, ...defaults, extended);

  const { agentCardHandler, jsonRpcHandler, UserBuilder } = sdk.routes;
  app.use((request, response, next) => (request.get('x-api-key') === key ? next() : response.sendStatus(401)));
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return {
    origin,
    stop() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

/** An official client's factory, which is given a token and nothing else. */
export function sdkClients(version, token, options = {}) {
  const { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } = SDKS[version].client;
  const fetchImpl = (url, init = {}) => {
    const headers = new Headers(init.headers);
    headers.set('authorization', `Bearer ${token}`);
    return fetch(url, { ...init, headers });
  };
  return new ClientFactory({
    transports: [new JsonRpcTransportFactory({ fetchImpl, ...options })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl, ...options }),
  });
}
