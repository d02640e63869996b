import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fastify } from 'fastify';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { gatewayPlugin } from '../../../src/infrastructure/index.js';
import { call, codeOf, fetchCard } from '../../support/a2a.js';
import { apiClient } from '../../support/api.js';
import { eventually, resultOf } from '../../support/call-bed.js';
import { answerWithTask, sendJson, startMockAgent } from '../../support/mock-agent.js';
import { connectRelay, newRelay } from '../../support/relay.js';
import { scratchDirectory } from '../../support/stores.js';

const adminToken = 'p'.repeat(32);
let upstream;
beforeAll(async () => (upstream = await startMockAgent()));
afterAll(() => upstream.stop());

function mounted(app, { settings = {}, ...options } = {}) {
  const dataDir = scratchDirectory();
  onTestFinished(async () => {
    await app.close();
    rmSync(dataDir, { recursive: true });
  });
  const all = { dataDir, adminToken, allowPrivate: upstream.host, logLevel: 'error', ...settings };
  return app.register(gatewayPlugin, { prefix: '/gateway', settings: all, ...options });
}

async function serving(app, options = {}) {
  upstream.onCall = answerWithTask;
  await mounted(app, options);
  const origin = await app.listen({ host: '127.0.0.1', port: 0 });
  const url = origin + (options.prefix ?? '/gateway');
  const admin = apiClient(url, adminToken, 'default/default');
  const folder = await admin.newFolder();
  return { origin, url, admin, folder, agent: await admin.newAgent(folder, { agentCardUrl: upstream.cardUrl }) };
}

const newApp = (options = {}) => fastify({ pluginTimeout: 0, ...options });

test("the gateway keeps to its prefix, and the application's routes, parsers and errors stay its own", async () => {
  const app = newApp();
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (_, body, done) => done(null, `own ${body}`));
  app.addContentTypeParser('application/x-www-form-urlencoded', (_, __, done) => done(null, {}));
  app.setErrorHandler((_, __, reply) => reply.code(418).send()).post('/echo', ({ body }) => body);
  app.get('/fails', () => Promise.reject(new Error('failed')));
  const { origin, url, admin, folder, agent } = await serving(app);

  expect(agent.a2aUrl.startsWith(`${url}/default/default/`)).toBe(true);
  expect((await call(agent.a2aUrl, (await admin.newApplication(folder)).token)).body.result.kind).toBe('task');
  expect(codeOf(await admin.get('/nothing'))).toBe('NOT_FOUND');
  expect((await call(`${origin}/echo`, '', '1')).text).toBe('own 1');
  expect([(await fetch(`${origin}/fails`)).status, (await fetch(`${origin}/healthz`)).status]).toEqual([418, 404]);
});

test.each([
  { ignoreTrailingSlash: true },
  { ignoreDuplicateSlashes: true },
  { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true },
])("it serves beside the application's own first page, on a router with %j", async (routerOptions) => {
  const app = newApp({ routerOptions }).get('/', () => 'home');
  const { origin, agent } = await serving(app, { prefix: '', withoutConsole: true });
  expect(await (await fetch(origin)).text()).toBe('home');
  for (const url of [agent.a2aUrl, agent.a2aUrl.slice(0, -1)]) {
    expect((await call(url, adminToken)).status).toBe(200);
    expect((await fetchCard(`${url}/.well-known/agent-card.json`, adminToken)).status).toBe(200);
  }
});

test("a relay links to it, though the application takes WebSockets itself, and doesn't hold up the close", async () => {
  const app = newApp();
  app.server.on('upgrade', (_, socket) => socket.destroy());
  const { url, admin, folder } = await serving(app);
  const relay = await newRelay(admin, folder);
  await connectRelay(url, relay, [upstream.origin]);
  const agent = await admin.newAgent(folder, { agentCardUrl: upstream.cardUrl, relayId: relay.id });
  expect((await call(agent.a2aUrl, adminToken)).status).toBe(200);
  await app.close();
});

test("the application's close lets an open call finish", async () => {
  const app = newApp();
  const isClosing = new Promise((resolve) => app.addHook('preClose', async () => resolve()));
  const { agent } = await serving(app, { settings: { shutdownGrace: '1m' } });
  const arrival = new Promise((resolve) => (upstream.onCall = (_, response) => resolve(response)));
  const [reply, source] = [call(agent.a2aUrl, adminToken), await arrival];
  const closed = app.close();
  await isClosing;
  sendJson(source, resultOf('done'));
  expect((await reply).body.result).toBe('done');
  await closed;
});

test('it refuses settings of a server, and a server of HTTP/2', async () => {
  await expect(mounted(newApp(), { settings: { port: 1 } })).rejects.toThrow('settings.port has no place');
  await expect(mounted(newApp({ http2: true }))).rejects.toThrow('HTTP/1.1');
});

test('with no address to build URLs on, the gateway stops and the application goes on', async () => {
  const [app, directory] = [newApp().get('/', () => 'home'), scratchDirectory()];
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const error = vi.fn();
  await mounted(app, { adapters: { log: { info() {}, warn() {}, error } } });
  expect((await app.inject('/gateway/readyz')).statusCode).toBe(200);
  await app.listen({ path: join(directory, 'socket') });
  await eventually(async () => (await app.inject('/gateway/healthz')).statusCode).toBe(503);
  expect([error.mock.calls[0][0].cause, (await app.inject('/')).body]).toEqual([
    expect.stringContaining('publicUrl'),
    'home',
  ]);
});
