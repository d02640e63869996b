import { expect, test } from 'vitest';
import { decode } from '../../../src/application/api/decode.js';
import { Problem } from '../../../src/application/api/error-bodies.js';
import { API_BASE, fillPath } from '../../../src/application/api/route.js';
import { OPERATIONS, routes } from '../../../src/application/api/routes.js';
import { call } from '../../support/a2a.js';
import { browse, newConnection, startOAuthServer } from '../../support/credentials.js';
import { newRelay } from '../../support/relay.js';
import { expectRefusal, useScene } from '../../support/scene.js';

// No token of this issuer is ever shown, so it is never dialled.
const scene = useScene({ flags: { 'oidc-issuer': 'https://issuer.invalid', 'oidc-audience': 'gatehouse' } });
const openApi = async () => (await fetch(`${scene.gateway.url}/openapi.json`)).json();
const described = ({ paths }, name) => paths[API_BASE + routes[name].path][routes[name].method.toLowerCase()];

const send = (client, { method, path }, fill, body?) => client[method.toLowerCase()](fillPath(path, fill), body);

test('the document needs no token, and describes every route with its parameters', async () => {
  const document = await openApi();
  expect(document.openapi).toBe('3.1.0');
  for (const name of OPERATIONS) {
    const { operationId, parameters } = described(document, name);
    const inPath = parameters.filter((each) => each.in === 'path').map((each) => `{${each.name}}`);
    expect([operationId, inPath]).toEqual([name, (API_BASE + routes[name].path).match(/\{\w+\}/g)]);
  }
});

test("a body's schema states the rules that its codec enforces", async () => {
  const { requestBody } = described(await openApi(), 'registerAgent');
  expect(requestBody.content['application/json'].schema).toMatchObject({
    required: ['slug'],
    additionalProperties: false,
    properties: {
      slug: { type: 'string', pattern: '^[a-z0-9-]{1,64}$' },
      tasks: { enum: ['private', 'shared'] },
      endpointUrl: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      headers: { type: 'array', items: { required: ['name'] } },
    },
  });
});

test('every route refuses an unknown token, with a problem as described', async () => {
  for (const route of Object.values(routes)) {
    const reply = await send(scene.gateway.as('unknown'), route, () => 'x');
    expectRefusal(reply, 401, 'TOKEN_INVALID');
    expect(Problem.is(reply.body)).toBe(true);
  }
});

test('every route answers with the status and the reply that are described', async () => {
  const [document, user] = [await openApi(), await scene.newUser()];
  const oauth = await startOAuthServer();
  const connection = await newConnection(scene.admin, scene.folder, oauth.userClient);
  const params = {
    asset: 'Key',
    connectionId: connection.id,
    folderKey: scene.folder,
    relayId: (await newRelay(scene.admin)).id,
    slug: 'weather',
    identityId: user.id,
    tokenId: user.tokenId,
    roleName: 'A b',
    traceId: 'a'.repeat(32),
  };
  const bodies = {
    previewCard: { agentCardJson: scene.upstream.card },
    registerAgent: { slug: 'weather', agentCardUrl: scene.upstream.cardUrl, headers: [{ name: 'X-Key', value: 'k' }] },
    editAgent: { timeouts: { idleMs: 5000 } },
    tryGuardrails: { text: 'hi' },
    rollBackAgent: { revision: 1 },
    createDeployment: { name: 'Helper', runtime: { kind: 'echo' }, tools: ['weather'] },
    editDeployment: { version: '2' },
    erase: { identityId: user.id },
    createAsset: { name: 'Key', type: 'Text', value: 'k' },
    editAsset: { value: 'l' },
    createConnection: { name: 'Provider', kind: 'client-credentials', ...oauth.client },
    editConnection: { scope: 'all' },
    attachUserConnection: { connectionId: connection.id },
    createRelay: { name: 'Plant', folderKeys: [scene.folder] },
    editRelay: { folderKeys: [scene.folder] },
    createFolder: { name: 'Created' },
    renameFolder: { name: 'Renamed' },
    createUser: { name: 'Ada' },
    switchUser: { isActive: false },
    issueToken: { name: 'Laptop', expiresAt: '2999-01-01' },
    createRole: { name: 'A b', permissions: [] },
    changeRole: { permissions: ['Audit.View'] },
    setTenantMember: { roles: ['Auditor'] },
    setFolderMember: { roles: ['Auditor'] },
    createApplication: { name: 'Billing' },
    switchApplication: { isActive: false },
    issueClientSecret: { name: 'Second' },
    setTenantGroupMapping: { group: 'staff', roles: ['Auditor'] },
    setFolderGroupMapping: { group: 'staff', roles: ['Auditor'] },
    createOrganization: { name: 'acme' },
    createTenant: { name: 'prod' },
  };
  // Things are made, then changed, then read, then removed, and the folder that holds them goes last.
  const last = { removeAgent: 10, removeDeployment: 10, deleteFolder: 11 };
  const rank = (name) => last[name] ?? ['POST', 'PUT', 'PATCH', 'GET', 'DELETE'].indexOf(routes[name].method);

  const application = await scene.admin.newApplication();
  const paramsUnder = { '/applications': { identityId: application.id, tokenId: application.secretId } };
  const own = { identityId: (await scene.admin.get('/me')).body.id };
  const fill = (path) => (each) =>
    (path.includes('/user-configurations/') ? own : paramsUnder[path.split('/{')[0]])?.[each] ?? params[each];

  for (const name of OPERATIONS.toSorted((a, b) => rank(a) - rank(b))) {
    // Its reply is a file, which has tests of its own.
    if (name === 'exportHistory') continue;
    const { status, body, text } = await send(scene.admin, routes[name], fill(routes[name].path), bodies[name]);
    if (/^set\w+GroupMapping$/.test(name)) paramsUnder[routes[name].path.split('/{')[0]] = { mappingId: body.id };
    expect(Object.keys(described(document, name).responses), `${name}: ${text}`).toContain(String(status));
    if (routes[name].reply) expect(decode(routes[name].reply, body, name)).toEqual({ _tag: 'Right', right: body });
    else expect(text).toBe('');
    if (body?.items) expect(body.items, name).not.toEqual([]);
    if (name === 'startAuthorization') bodies.finishAuthorization = { proof: await browse(body.authorizationUrl) };
    if (name === 'registerAgent')
      await call(body.a2aUrl, scene.admin.token, undefined, {
        traceparent: `00-${params.traceId}-${'1'.repeat(16)}-01`,
      });
    if (name === 'createDeployment')
      [params.deploymentId, params.taskId] = [body.id, (await call(body.a2aUrl, scene.admin.token)).body.result.id];
  }
});
