import { expect, vi } from 'vitest';
import { fillPath } from '../../src/application/api/route.js';
import { routes } from '../../src/application/api/routes.js';
import { call } from './a2a.js';
import { unique } from './api.js';
import { attach, newConnection } from './credentials.js';
import { deploy, talk } from './inbound.js';
import { newRelay } from './relay.js';

/** It is in the name of everything in the folder. */
export const MARK = 'confidential';

/** A folder with one of everything that a path can name, and a request for each route that is about those things. */
export async function furnishFolder({ admin }, upstream) {
  const made = async (method, path, body) => {
    const reply = await admin[method](path, body);
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  };
  const { key: folderKey } = await made('post', '/folders', { name: unique(MARK) });
  const folder = `/folders/${folderKey}`;
  const [user, application] = [await admin.newUser(folderKey), await admin.newApplication(folderKey)];
  const agent = await admin.newAgent(folderKey, { name: MARK, agentCardUrl: upstream.cardUrl });
  const deployment = await deploy(admin, folderKey, { name: MARK, tools: [agent.slug] });
  const client = { tokenUrl: `${upstream.origin}/token`, clientId: 'client', clientSecret: 'secret' };
  const connection = await newConnection(admin, folderKey, { name: MARK, ...client });
  await attach(user, agent, connection);
  const traceId = unique('').slice(1).repeat(4);
  await call(agent.a2aUrl, user.token, undefined, { traceparent: `00-${traceId}-${'1'.repeat(16)}-01` });
  await vi.waitFor(() => made('get', `/traces/${traceId}`), { timeout: 30_000 });
  const group = { group: MARK, roles: ['Auditor'] };

  const ids = {
    folderKey,
    slug: agent.slug,
    deploymentId: deployment.id,
    taskId: (await talk(deployment, user).say(MARK)).id,
    asset: (await made('post', `${folder}/assets`, { name: 'Key', type: 'Text', value: MARK })).name,
    connectionId: connection.id,
    relayId: (await newRelay(admin, folderKey)).id,
    identityId: user.id,
    tokenId: user.tokenId,
    roleName: (await made('post', '/roles', { name: unique('role'), permissions: [] })).name,
    mappingId: (await made('put', `${folder}/group-mappings`, group)).id,
    traceId,
  };
  const idsUnder = {
    applications: { identityId: application.id, tokenId: application.secretId },
    'group-mappings': { mappingId: (await made('put', '/group-mappings', { ...group, group: 'staff' })).id },
  };
  const bodies = {
    rollBackAgent: { revision: 1 },
    tryGuardrails: { text: 'hi' },
    erase: { identityId: user.id },
    finishAuthorization: { proof: 'proof' },
    attachUserConnection: { connectionId: connection.id },
    editRelay: { folderKeys: [] },
    renameFolder: { name: 'Renamed' },
    switchUser: { isActive: false },
    switchApplication: { isActive: false },
    issueToken: { name: 'Laptop' },
    issueClientSecret: { name: 'Second' },
    changeRole: { permissions: ['Audit.View'] },
    setFolderMember: { roles: ['Auditor'] },
    setTenantMember: { roles: ['Auditor'] },
  };
  const pathOf = (name, others = {}) =>
    fillPath(routes[name].path, (each) => {
      const id = { ...ids, ...idsUnder[routes[name].path.split('/')[1]], ...others }[each];
      if (id === undefined) throw new Error(`Add something for {${each}} to test/support/furnished.ts`);
      return encodeURIComponent(id);
    });
  return { ids, agent, deployment, user, bodies, pathOf };
}

/** Group mappings need an issuer. No token of this one is ever shown, so it is never dialled. */
export const withIssuer = ({ origin }) => ({ flags: { 'oidc-issuer': origin, 'oidc-audience': 'gatehouse' } });
