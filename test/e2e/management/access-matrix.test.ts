import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parametersIn } from '../../../src/application/api/route.js';
import { OPERATIONS, routes } from '../../../src/application/api/routes.js';
import { isTenantWide } from '../../../src/domain/access/permissions.js';
import { BUILT_IN_ROLES } from '../../../src/domain/access/roles.js';
import { call, codeOf, fetchCard } from '../../support/a2a.js';
import { furnishFolder, MARK, withIssuer } from '../../support/furnished.js';
import { startGateway } from '../../support/gateway.js';
import { startMockAgent } from '../../support/mock-agent.js';

const anyone = () => true;
const inFolder =
  (...anyOf) =>
  ({ here }) =>
    anyOf.some((each) => here.includes(each));
const forTenant =
  (...anyOf) =>
  ({ everywhere }) =>
    anyOf.some((each) => everywhere.includes(each));
const anywhere =
  (...anyOf) =>
  ({ here, elsewhere }) =>
    anyOf.some((each) => [...here, ...elsewhere].includes(each));

/** Who may use the routes that declare no permission, and leave it to their use case. All are about someone else's things. */
const RULES = {
  whoAmI: anyone,
  listFolders: anyone,
  getFolder: anyone,
  listRoles: anyone,
  listIssuers: anyone,
  listRelays: anyone,
  getRelay: (caller) => inFolder('MCPServers.Create', 'MCPServers.Edit')(caller) || forTenant('Audit.View')(caller),
  getConsent: anyone,
  giveConsent: anyone,
  withdrawConsent: anyone,
  listConversations: anyone,
  erase: forTenant('Tenant.Manage'),
  listTraces: anywhere('Traces.View'),
  getTraceStatistics: anywhere('Traces.View'),
  getTrace: inFolder('Traces.View'),
  verifyHistory: anywhere('Audit.View', 'Installation.Manage'),
  getCheckpoint: anywhere('Audit.View', 'Installation.Manage'),
  getPublicKey: anyone,
  exportHistory: anywhere('Audit.View'),
  listUsers: anywhere('Members.View', 'Tenant.Manage'),
  listApplications: anywhere('Members.View', 'Tenant.Manage'),
  listTokens: forTenant('Tenant.Manage'),
  issueToken: forTenant('Tenant.Manage'),
  revokeToken: forTenant('Tenant.Manage'),
};

/** Routes that ask for more than they declare, when the request is as it is here. */
const NARROWER = {
  getUserConfiguration: inFolder('Connections.Manage', 'MCPServers.Edit', 'Audit.View'),
  listHistory: forTenant('Audit.View'),
};

/** What each caller holds in the furnished folder, for the whole tenant, and in another folder. */
const CALLERS = [
  { title: 'a user with no role', where: 'nowhere', roles: [], held: [] },
  { title: 'a member with no role', where: 'folder', roles: [], held: [] },
  ...BUILT_IN_ROLES.flatMap(({ name, permissions: [...held] }) =>
    (held.some(isTenantWide) ? ['tenant'] : ['folder', 'tenant', 'other folder']).map((where) => ({
      title: `${name} of the ${where}`,
      where,
      roles: [name],
      held,
    })),
  ),
].map(({ where, held, ...caller }) => ({
  ...caller,
  where,
  enters: where === 'folder' || where === 'tenant',
  here: where === 'other folder' ? [] : held,
  everywhere: where === 'tenant' ? held : [],
  elsewhere: where === 'other folder' ? held : [],
}));

let gateway, upstream, otherFolder, stranger, standing;
beforeAll(async () => {
  upstream = await startMockAgent();
  gateway = await startGateway(withIssuer(upstream));
  [standing, otherFolder] = [await furnishFolder(gateway, upstream), await gateway.admin.newFolder()];
  stranger = gateway.as((await gateway.admin.post('/tenants', { name: 'other' })).body.adminToken, 'default/other');
});
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

const isInFolder = (name) => routes[name].path.includes('{folderKey}');
const isRead = (name) => routes[name].method === 'GET';

function isAllowed(caller, name) {
  const { needs } = routes[name];
  if (isInFolder(name) && !caller.enters) return false;
  if (NARROWER[name]?.(caller) === false) return false;
  return needs.length === 0 ? RULES[name](caller) : (isInFolder(name) ? inFolder : forTenant)(...needs)(caller);
}

function send(client, name, { pathOf, bodies }, others = {}, body = bodies[name]) {
  const query = routes[name].query?.required.from ? '?from=1' : '';
  return client[routes[name].method.toLowerCase()](pathOf(name, others) + query, body);
}

async function outcomes(names, outcomeOf) {
  const found = {};
  for (const name of names) found[name] = await outcomeOf(name);
  return found;
}

test('every route declares a permission, or has a rule here', () => {
  expect(OPERATIONS.filter((name) => routes[name].needs.length === 0).sort()).toEqual(Object.keys(RULES).sort());
});

test.each(CALLERS)('$title gets exactly what the roles allow, on every route', async (caller) => {
  const { where, roles, enters } = caller;
  // Those who may revoke and erase do so, and therefore have a folder of their own.
  const furnished = RULES.erase(caller) ? await furnishFolder(gateway, upstream) : standing;
  const folderKey = { folder: furnished.ids.folderKey, 'other folder': otherFolder }[where];
  const client = await gateway.admin.newUser(folderKey, roles);
  if (where === 'tenant') await gateway.admin.put(`/members/${client.id}`, { roles });

  const found = await outcomes(OPERATIONS, async (name) => {
    // A body is looked at only after the permission, so one that is refused shows who got past, and changes nothing.
    const isDry = !isRead(name) && routes[name].needs.length > 0;
    const reply = await send(client, name, furnished, {}, isDry ? { unknown: true } : undefined);
    if (!enters) expect(reply.text, name).not.toContain(MARK);
    if (isDry ? codeOf(reply) === 'INVALID_INPUT' : reply.status < 300) return 'allowed';
    return ['NO_FOLDER_ACCESS', 'PERMISSION_MISSING', 'NOT_FOUND'].includes(codeOf(reply)) ? 'refused' : reply.text;
  });
  expect(found).toEqual(await outcomes(OPERATIONS, (name) => (isAllowed(caller, name) ? 'allowed' : 'refused')));

  const { agent, deployment } = furnished;
  const asking = [agent, deployment].flatMap(({ a2aUrl }) => [
    fetchCard(a2aUrl, client.token),
    call(a2aUrl, client.token),
  ]);
  const mayAsk = [enters, inFolder('MCPServers.View')(caller), enters, enters];
  expect((await Promise.all(asking)).map(({ status }) => status)).toEqual(mayAsk.map((may) => (may ? 200 : 403)));
});

describe("another's things", () => {
  const eventCount = async () => (await gateway.admin.post('/audit/verify', {})).body.events;
  const naming = (isWanted) => OPERATIONS.filter((name) => parametersIn(routes[name].path).some(isWanted));

  /** The same requests find them for the administrator, or fail on their body if they have none that will do. */
  async function expectMissing(client, names, others) {
    const before = await eventCount();
    const found = await outcomes(names, async (name) => {
      const { status, text } = await send(client, name, standing, others);
      return [403, 404].includes(status) && !text.includes(MARK) ? 'missing' : `${status} ${text}`;
    });
    expect(found).toEqual(await outcomes(names, () => 'missing'));
    expect(await eventCount()).toBe(before);
  }

  test("are not found through one's own folder", async () => {
    const client = await gateway.admin.newUser(otherFolder, ['Folder Administrator']);
    const names = naming((each) => each !== 'folderKey' && each !== 'identityId').filter(isInFolder);
    await expectMissing(client, names, { folderKey: otherFolder });
  });

  test("are not found through one's own tenant", async () => {
    const names = naming((each) => each !== 'folderKey');
    await expectMissing(stranger, [...names, 'erase'], { folderKey: await stranger.newFolder() });
    for (const name of OPERATIONS.filter(isInFolder))
      expect(codeOf(await send(stranger, name, standing)), name).toBe('NO_FOLDER_ACCESS');
    for (const name of OPERATIONS.filter(isRead))
      expect((await send(stranger, name, standing)).text, name).not.toContain(MARK);
  });

  test("are closed to another tenant's token", async () => {
    const { agent, deployment } = standing;
    const replies = await Promise.all([
      ...OPERATIONS.map((name) => send(gateway.as(stranger.token), name, standing)),
      ...[agent, deployment].flatMap(({ a2aUrl }) => [fetchCard(a2aUrl, stranger.token), call(a2aUrl, stranger.token)]),
    ]);
    expect(new Set(replies.map(codeOf))).toEqual(new Set(['TOKEN_FOR_OTHER_TENANT']));
  });
});
