import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Replay } from '../../../src/application/audit/replay.js';
import { call, fetchCard } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { AUDIENCE, secondsFromNow, startIssuer } from '../../support/issuer.js';
import { useScene } from '../../support/scene.js';
import { exported } from './exports.js';
import { aMomentBetween } from './moments.js';

const issuer = await startIssuer();
afterAll(issuer.stop);
const scene = useScene({ flags: { 'oidc-issuer': issuer.url, 'oidc-audience': AUDIENCE } });

const SLUGS = ['one', 'two'];
const pick = (items, n) => items[n % items.length];
const rolesOf = ({ role }, n) => pick([[], ['Automation User'], ['Auditor'], [role], [role, 'Auditor']], n);

/** Each takes two numbers, which choose its subject and its values. Many are refused, which must change nothing. */
const COMMANDS = {
  register: (w, a, b) =>
    w.admin.post(`${w.folder}/agents`, {
      slug: pick(SLUGS, a),
      name: `Agent ${b}`,
      agentCardJson: scene.upstream.card,
    }),
  edit: (w, a, b) =>
    w.admin.patch(
      `${w.folder}/agents/${pick(SLUGS, a)}`,
      pick(
        [
          { description: `Text ${a}`, name: `Agent ${a}` },
          { isActive: a % 3 > 0 },
          { guardrails: [{ name: 'words', check: 'words', action: 'log', words: [`word${a}`] }] },
          { headers: [{ name: `X-${a % 3}`, value: `secret ${a}` }] },
          { agentCardJson: { ...scene.upstream.card, version: `1.${a}` } },
          { timeouts: { idleMs: 5000 + a }, tasks: pick(['shared', 'private'], a >> 1) },
        ],
        b,
      ),
    ),
  rollBack: (w, a, b) => w.admin.post(`${w.folder}/agents/${pick(SLUGS, a)}/rollback`, { revision: 1 + (b % 2) }),
  remove: (w, a) => w.admin.delete(`${w.folder}/agents/${pick(SLUGS, a)}`),
  deploy: (w, a) => w.admin.post(`${w.folder}/deployments`, { name: pick(SLUGS, a), runtime: { kind: 'echo' } }),
  release: (w, a, b) => w.admin.patch(w.deployment(a), { version: `2.${b}`, historyWindow: a }),
  undeploy: (w, a) => w.admin.delete(w.deployment(a)),
  assign: (w, a, b) => w.admin.put(`${w.folder}/members/${pick(w.people, a).id}`, { roles: rolesOf(w, b) }),
  assignForTenant: (w, a, b) => w.admin.put(`/members/${pick(w.people, a).id}`, { roles: rolesOf(w, b) }),
  dismiss: (w, a, b) => w.admin.delete(`${pick([w.folder, ''], b)}/members/${pick(w.people, a).id}`),
  switchUser: (w, a, b) => w.admin.patch(`/users/${pick(w.people, a).id}`, { isActive: b % 3 > 0 }),
  changeRole: (w, a) => w.admin.patch(`/roles/${w.role}`, { permissions: pick([[], ['MCPServers.View']], a) }),
  mapGroup: (w, a, b) =>
    w.admin.put(`${pick([w.folder, ''], a)}/group-mappings`, { group: w.group, roles: rolesOf(w, b) }),
  signIn: (w, a) => w.signIn(a % 3 > 0 ? [w.group] : []),
};

async function newWorld() {
  const { admin } = scene;
  const [folderKey, role, group, sub] = [await admin.newFolder(), unique('role'), unique('group'), randomUUID()];
  await admin.post('/roles', { name: role, permissions: ['MCPServers.View'] });
  const [external, issuedFrom] = [{ id: '', token: '' }, secondsFromNow(-600)];
  let signIns = 0;
  const world = {
    ...{ admin, folderKey, folder: `/folders/${folderKey}`, role, group, deployments: [] },
    people: [await admin.newUser(), await admin.newUser(), external],
    deployment: (n) => `${world.folder}/deployments/${pick(world.deployments, n)?.id ?? randomUUID()}`,
    async signIn(groups) {
      external.token = await issuer.token({ sub, groups, iat: issuedFrom + signIns++ });
      external.id ||= (await scene.gateway.as(external.token).get('/me')).body.id;
    },
  };
  await world.signIn([group]);
  return world;
}

const idsOf = (people) => people.map(({ id }) => id);
const withoutWarnings = ({ warnings, ...rest }) => ({ ...rest, hasWarnings: Array.isArray(warnings) });

/** All that the API says of the folder, as it is or as it was. */
async function stateOf({ admin, folder }, deploymentIds, query = '') {
  const read = async (path) => (await admin.get(`${folder}/${path}?${query}`)).body;
  const found = async (paths) => (await Promise.all(paths.map(read))).filter(({ id }) => id).map(withoutWarnings);
  return {
    agents: await found(SLUGS.map((slug) => `agents/${slug}`)),
    deployments: await found(deploymentIds.map((id) => `deployments/${id}`)),
    members: (await read('members')).items,
    groups: (await read('group-mappings')).items,
  };
}

/** Who can call each one is found out by calling it. */
async function observe(world) {
  const { admin, folder, people } = world;
  // A token that brings new groups records them, so each is shown once before anything is read.
  await scene.gateway.as(people[2].token).get('/me');
  world.deployments = (await admin.get(`${folder}/deployments`)).body.items;
  const state = await stateOf(world, idsOf(world.deployments));
  const whoGetsThrough = async (attempt) => {
    const replies = await Promise.all(people.map(({ token }) => attempt(token)));
    return idsOf(people.filter((_, n) => replies[n].status === 200));
  };
  const callers = {};
  for (const { id, a2aUrl } of state.agents)
    callers[`agents/${id}`] = await whoGetsThrough((token) => call(a2aUrl, token));
  for (const { id, a2aCardUrl } of state.deployments)
    callers[`deployments/${id}`] = await whoGetsThrough((token) => fetchCard(a2aCardUrl, token));
  return { state, callers, at: await aMomentBetween() };
}

async function expectTimeTravelToAgree(world, deploymentIds, { state, callers, at }) {
  const { admin, folder, people } = world;
  expect(await stateOf(world, deploymentIds, `at=${at}`)).toEqual(state);
  for (const kind of ['agents', 'deployments']) {
    for (const each of state[kind]) {
      const { body } = await admin.get(`${folder}/${kind}/${each.id}?revision=${each.revision}`);
      expect(withoutWarnings(body)).toEqual(each);
    }
  }
  for (const [path, ids] of Object.entries(callers)) {
    const { items } = (await admin.get(`${folder}/${path}/callers?at=${at}&limit=1000`)).body;
    expect(idsOf(people).filter((id) => items.some(({ identityId }) => identityId === id))).toEqual(ids);
    expect(items.filter(({ through }) => through.length === 0)).toEqual([]);
  }
}

function expectReplayToAgree(things, { state }) {
  const ofKind = (wanted) =>
    things.filter(({ kind }) => kind === wanted).map(({ id, name, fields }) => ({ id, name, ...fields }));
  const only = (items, names) =>
    items.map((item) => Object.fromEntries(names.split(' ').map((name) => [name, item[name]])));
  const agentFields = 'id name slug description revision isActive tasks timeouts headers updatedAt';
  const bySlug = (a, b) => a.slug.localeCompare(b.slug);
  expect(only(ofKind('agent').sort(bySlug), agentFields)).toEqual(only(state.agents, agentFields));
  const deploymentFields = 'id name version revision historyWindow updatedAt';
  expect(only(ofKind('deployment'), deploymentFields)).toEqual(only(state.deployments, deploymentFields));
  expect(ofKind('member').map(({ id, name, roleIds }) => ({ identityId: id, name, roles: roleIds }))).toEqual(
    state.members,
  );
  expect(ofKind('group').map(({ roleIds }) => roleIds)).toEqual(state.groups.map(({ roles }) => roles));
}

const WEIGHTED = [...Object.keys(COMMANDS), 'register', 'edit', 'edit', 'edit', 'assign', 'release'];
const command = fc.noBias(fc.tuple(fc.constantFrom(...WEIGHTED), fc.nat(59), fc.nat(59)));

test('after any commands, the state replayed to each point is what the live state was then', async () => {
  const typesMet = new Set();
  const property = fc.asyncProperty(fc.array(command, { minLength: 40, maxLength: 40 }), async (commands) => {
    const [world, points] = [await newWorld(), []];
    for (const [name, a, b] of commands) {
      await COMMANDS[name](world, a, b);
      points.push(await observe(world));
    }

    const deploymentIds = [...new Set(points.flatMap(({ state }) => idsOf(state.deployments)))];
    const { events } = await exported(scene.gateway, world.admin, `folderKey=${world.folderKey}`);
    const [replay, diffs] = [new Replay(true), {}];
    for (const point of points) {
      await expectTimeTravelToAgree(world, deploymentIds, point);
      while (events[0]?.at <= point.at) diffs[events[0].id] = replay.take(events.shift());
      expectReplayToAgree(replay.state(), point);
    }

    // The list finds the values from before in its own way, without a replay.
    const { items } = (await world.admin.get(`${world.folder}/history?limit=1000`)).body;
    expect(Object.fromEntries(items.map(({ id, diff }) => [id, diff]))).toEqual(diffs);
    for (const { type } of items) typesMet.add(type);
  });
  await fc.assert(property, { seed: Number(process.env.GATEHOUSE_TEST_SEED ?? 7), numRuns: 4, endOnFailure: true });
  expect([...typesMet]).toEqual(
    expect.arrayContaining(['AgentRemoved', 'AgentRolledBack', 'HeadersChanged', 'MemberRemoved', 'VersionReleased']),
  );
}, 180_000);
