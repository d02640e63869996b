import { OAuth2Server } from 'oauth2-mock-server';
import { expect, onTestFinished } from 'vitest';
import { call } from './a2a.js';
import { unique } from './api.js';
import { embedGateway } from './embedded-gateway.js';
import { sendJson, startMockAgent } from './mock-agent.js';

export const header = (name, value) => ({ name, value });

function created({ status, body, text }) {
  expect(status, text).toBe(201);
  return body;
}

export async function newAsset(client, folder, fields = {}) {
  const given = { name: unique('asset'), type: 'Secret', value: unique('value'), ...fields };
  const asset = created(await client.post(`/folders/${folder}/assets`, given));
  return { ...asset, ...given, reference: `%ASSETS/${given.name}%`, path: `/folders/${folder}/assets/${asset.id}` };
}

/** Client credentials, unless the fields say otherwise. */
export async function newConnection(client, folder, fields) {
  const given = { name: unique('connection'), kind: 'client-credentials', ...fields };
  const connection = created(await client.post(`/folders/${folder}/connections`, given));
  return { ...connection, path: `/folders/${folder}/connections/${connection.id}` };
}

export const configurationOf = (agent, who) => `${agent.path}/user-configurations/${who.id}`;
export const attach = (who, agent, connection) => who.put(configurationOf(agent, who), { connectionId: connection.id });

/** Another mock agent, which ends with the test. */
export async function anotherServer() {
  const server = await startMockAgent();
  onTestFinished(server.stop);
  return server;
}

export const receivedBy = (server) => [...server.gets, ...server.calls];

/** Makes a call that must succeed, and resolves to the headers that the agent received. */
export async function sentOnCall(upstream, agent, who) {
  const reply = await call(agent.a2aUrl, who.token);
  expect(reply.status, reply.text).toBe(200);
  return upstream.calls.at(-1).headers;
}

/** A token endpoint whose tokens are `<client id>-<count>`. Tests replace `onCall` to make it misbehave. */
export async function startTokenEndpoint() {
  const server = await anotherServer();
  server.issue = ({ headers }, response) => {
    const [clientId] = atob(headers.authorization.slice('Basic '.length)).split(':');
    sendJson(response, { access_token: `${clientId}-${server.calls.length}`, token_type: 'Bearer', expires_in: 3600 });
  };
  server.onCall = server.issue;
  server.client = (clientId = 'shared') => ({
    tokenUrl: `${server.origin}/token`,
    clientId,
    clientSecret: unique('secret'),
  });
  return server;
}

/** oauth2-mock-server, which consents at once and checks PKCE. `issued` lists each request with its reply. */
export async function startOAuthServer() {
  const server = new OAuth2Server();
  await server.issuer.keys.generate('ES256');
  await server.start(0, '127.0.0.1');
  onTestFinished(() => server.stop());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const issued = [];
  server.service.on('beforeTokenSigning', (token) => (token.payload.jti = unique('token')));
  server.service.on('beforeResponse', (reply, request) => issued.push({ asked: request.body, reply: reply.body }));
  const client = { tokenUrl: `${origin}/token`, clientId: 'gatehouse', clientSecret: unique('secret') };
  const userClient = { ...client, kind: 'authorization-code', authorizationUrl: `${origin}/authorize` };
  return { service: server.service, origin, issued, client, userClient };
}

export const proofOn = (page) => /^[0-9a-f]{64}$/m.exec(page)?.[0];

/** Follows a link as a browser does, and resolves to the proof that the last page shows. */
export const browse = async (url) => proofOn(await (await fetch(url)).text());

export const linkFor = async (who, connection, body = {}) =>
  (await who.post(`${connection.path}/authorize`, body)).body.authorizationUrl;

export const finish = (who, connection, proof) => who.post(`${connection.path}/authorize/finish`, { proof });

export async function authorize(who, connection, visit = browse, body = {}) {
  const reply = await finish(who, connection, await visit(await linkFor(who, connection, body)));
  expect(reply.body.state, reply.text).toBe('Ready');
}

/** A gateway in this process with a clock that the test moves, and a mock agent. */
export async function embedWithClock(adapters = {}, flags = {}) {
  let ahead = 0;
  const gateway = await embedGateway(
    { allowPrivate: '127.0.0.1/32', ...flags },
    { now: () => Date.now() + ahead, ...adapters },
  );
  const upstream = await anotherServer();
  return {
    ...gateway,
    upstream,
    pass: (seconds) => (ahead += seconds * 1000),
    newAgent: (fields, client = gateway.admin) =>
      client.newAgent(gateway.folder, { agentCardJson: upstream.card, ...fields }),
  };
}
