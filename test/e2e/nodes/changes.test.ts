import { randomUUID } from 'node:crypto';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { call, codeOf, openCall, rpc, sendMessage, sseEvent } from '../../support/a2a.js';
import { exchangeSecret } from '../../support/api.js';
import { eventually, newTask, SSE } from '../../support/call-bed.js';
import { startCluster } from '../../support/cluster.js';
import { authorize, newConnection, sentOnCall, startOAuthServer } from '../../support/credentials.js';
import { AUDIENCE, secondsFromNow, startIssuer } from '../../support/issuer.js';
import { withPostgres } from '../../support/postgres.js';
import { newStore } from '../../support/stores.js';
import { readerOf } from '../../support/wire.js';
import { at, useNodes } from './bed.js';

const issuer = await startIssuer();
afterAll(() => issuer.stop());

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));

withPostgres('two nodes that start at once on an empty store', () => {
  test.each(['postgres', 'postgres and eventstoredb'])('set it up once: %s', async (kind) => {
    const env = { GATEHOUSE_ADMIN_TOKEN: '' };
    const cluster = await startCluster({ store: await newStore(kind), env, isBalanced: false });
    onTestFinished(cluster.stop);
    const tokens = cluster.output.match(/gth_\S+/g);
    expect(tokens).toHaveLength(1);
    for (const node of cluster.nodes) {
      const { items } = (await node.as(tokens[0]).get('/history')).body;
      const counts = ['FolderCreated', 'TokenIssued'].map((type) => items.filter((each) => each.type === type).length);
      expect(counts).toEqual([1, 1]);
      expect((await node.as(tokens[0]).get('/tenants')).body.items).toHaveLength(1);
    }
  });
});

withPostgres('on two nodes', () => {
  const bed = useNodes('postgres', { flags: { 'oidc-issuer': issuer.url, 'oidc-audience': AUDIENCE } });
  const newAgent = (fields = {}) => bed.one.admin.newAgent(bed.folder, { agentCardJson: bed.upstream.card, ...fields });
  const either = (n) => bed.cluster.nodes[n % 2];

  test('edits that come at once are each answered with their own revision, which the other node then has', async () => {
    const { path } = await newAgent();
    await times(12, async (n) => {
      const { description, revision } = (await either(n).admin.patch(path, { description: `edit ${n}` })).body;
      expect(description).toBe(`edit ${n}`);
      expect((await either(n + 1).admin.get(path)).body.revision).toBeGreaterThanOrEqual(revision);
    });
  });

  test("a token that one issues works at the other's next request, and one that it revokes is refused there", async () => {
    const { id } = await bed.one.admin.newUser();
    for (let round = 0; round < 10; round++) {
      const [here, there] = [either(round), either(round + 1)];
      const issued = (await here.admin.post(`/users/${id}/tokens`, { name: `token ${round}` })).body;
      expect((await there.as(issued.token).get('/me')).status).toBe(200);
      await here.admin.delete(`/users/${id}/tokens/${issued.id}`);
      expect(codeOf(await there.as(issued.token).get('/me'))).toBe('TOKEN_INVALID');
    }
  });

  test('a node whose store has gone silent is not ready, and refuses what it would have allowed', async () => {
    const [third, agent] = [await bed.third(), await newAgent()];
    const [user, application] = [await bed.one.admin.newUser(bed.folder), await bed.one.admin.newApplication()];
    const me = () => third.as(user.token).get('/me');
    expect((await me()).status).toBe(200);

    third.link.hold();
    await bed.one.admin.delete(`/users/${user.id}/tokens/${user.tokenId}`);
    const refusals = await Promise.all([
      me(),
      call(at(third, agent).a2aUrl, user.token),
      exchangeSecret(third.url, application),
    ]);
    expect(refusals.map(codeOf)).toEqual(Array(3).fill('STORE_UNAVAILABLE'));
    expect([(await fetch(`${third.url}/readyz`)).status, bed.upstream.calls]).toEqual([503, []]);

    third.link.release();
    await eventually(async () => (await fetch(`${third.url}/readyz`)).status).toBe(200);
    expect(codeOf(await me())).toBe('TOKEN_INVALID');
  });

  test("a revocation on one ends the token's stream on the other", async () => {
    const [agent, user, task] = [await newAgent(), await bed.one.admin.newUser(bed.folder), newTask()];
    bed.upstream.onCall = (_, response) => response.writeHead(200, SSE).write(sseEvent(task));
    const stream = readerOf(await openCall(at(bed.other, agent).a2aUrl, user.token));
    await stream.until(task.id);
    await bed.one.admin.delete(`/users/${user.id}/tokens/${user.tokenId}`);
    expect(await stream.until('TOKEN_INVALID')).toContain('TOKEN_INVALID');
  });

  test('of twenty registrations of one slug, one wins, and of many different ones, all do', async () => {
    const register = (n, slug) =>
      either(n).admin.post(`/folders/${bed.folder}/agents`, {
        slug,
        name: `${slug} ${n}`,
        agentCardJson: bed.upstream.card,
      });
    const rivals = await times(20, (n) => register(n, 'same'));
    expect(rivals.map(({ status }) => status).sort()).toEqual([201, ...Array(19).fill(409)]);
    expect(new Set((await times(100, (n) => register(n, `slug-${n}`))).map(({ status }) => status))).toEqual(
      new Set([201]),
    );
  });

  test('a folder is not deleted on one while it is given an agent on the other', async () => {
    const outcomes = await times(20, async (n) => {
      const folder = `/folders/${await bed.one.admin.newFolder()}`;
      const replies = await Promise.all([
        either(n).admin.post(`${folder}/agents`, { slug: 'a', agentCardJson: bed.upstream.card }),
        either(n + 1).admin.delete(folder),
      ]);
      return replies.filter(({ status }) => status < 300).length;
    });
    expect(outcomes).toEqual(Array(20).fill(1));
  });

  test("a task that one gave out is its owner's, and nobody else's, on the other", async () => {
    const [agent, alice, bob] = [await newAgent(), ...(await times(2, () => bed.one.admin.newUser(bed.folder)))];
    const { id } = (await call(at(bed.one, agent).a2aUrl, alice.token)).body.result;
    const get = (who) => call(at(bed.other, agent).a2aUrl, who.token, rpc('tasks/get', { id }));
    expect([codeOf(await get(bob)), (await get(alice)).body.result.id]).toEqual(['TASK_NOT_FOUND', id]);

    const contextId = randomUUID();
    const claims = await times(2, (n) =>
      call(at(either(n), agent).a2aUrl, [alice, bob][n].token, sendMessage('0.3', { contextId })),
    );
    expect(claims.filter(({ body }) => body.result)).toHaveLength(1);
  });

  test('calls on both that find a token stale use its refresh token once', async () => {
    const provider = await startOAuthServer();
    let lifetime = 1;
    provider.service.on('beforeResponse', ({ body }) => (body.expires_in = lifetime));
    const connection = await newConnection(bed.one.admin, bed.folder, provider.userClient);
    await authorize(bed.one.admin, connection);
    const [agent, expiry] = [await newAgent({ connectionId: connection.id }), Date.now() + 1000];
    await eventually(() => Date.now()).toBeGreaterThan(expiry);

    lifetime = 3600;
    await times(8, (n) => sentOnCall(bed.upstream, at(either(n), agent), bed.one.admin));
    expect(provider.issued.map(({ asked }) => asked.grant_type)).toEqual(['authorization_code', 'refresh_token']);
    const sent = new Set(bed.upstream.calls.map(({ headers }) => headers.authorization));
    expect(sent).toEqual(new Set([`Bearer ${provider.issued[1].reply.access_token}`]));
  });

  test('an older token gives no groups on one after the other has seen a newer one without them', async () => {
    await bed.one.admin.put(`/folders/${bed.folder}/group-mappings`, { group: 'staff', roles: ['Automation User'] });
    const [sub, iat] = [randomUUID(), secondsFromNow(-600)];
    const [first, older, newer] = await times(3, (n) =>
      issuer.token({ sub, iat: iat + n, groups: n === 1 ? ['staff'] : [] }),
    );
    for (const token of [first, newer]) expect((await bed.one.as(token).get('/me')).status).toBe(200);
    expect(codeOf(await bed.other.as(older).get(`/folders/${bed.folder}`))).toBe('NO_FOLDER_ACCESS');
  });

  test("each lists the other's changes and traces at once, and the history verifies on both", async () => {
    const agent = await newAgent();
    for (const n of [0, 1, 0]) {
      await either(n).admin.patch(agent.path, { description: randomUUID() });
      const newest = (await either(n + 1).admin.get(`${agent.path}/history`)).body.items.map(
        ({ revision }) => revision,
      );
      expect(Math.max(...newest)).toBe((await either(n).admin.get(agent.path)).body.revision);
      expect((await either(n).admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
    }
    await call(at(bed.one, agent).a2aUrl, bed.one.adminToken);
    await eventually(async () => (await bed.other.admin.get(`/traces?agentId=${agent.id}`)).body.items).toHaveLength(1);
  });

  test('a command that changes the store itself is refused while they run', async () => {
    expect((await bed.cluster.offline(['store', 'rebuild'])).stderr).toContain('Another Gatehouse process is using');
  });
});
