import { beforeEach, describe, expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import {
  anotherServer,
  attach,
  authorize,
  browse,
  configurationOf,
  header,
  newAsset,
  newConnection,
  receivedBy,
  sentOnCall,
  startOAuthServer,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
/** An Automation Developer, a server of their own, and the provider of everybody's tokens. */
let developer, theirs, tokens;
beforeEach(async () => {
  [developer, theirs, tokens] = [
    await scene.newUser('Automation Developer'),
    await anotherServer(),
    await startTokenEndpoint(),
  ];
});

const expectWouldMove = (reply) => expectRefusal(reply, 403, 'SECRET_WOULD_MOVE');
const referringTo = ({ reference }) => ({ headers: [header('X-Key', reference)] });
const atTheirs = (fields) => scene.newAgent({ agentCardJson: theirs.card, ...fields }, developer);

/** A developer who may also manage shared connections, and still lacks Secrets.Send. */
async function newManager() {
  const name = unique('role');
  await scene.admin.post('/roles', { name, permissions: ['Connections.Manage'] });
  return scene.newUser('Automation Developer', name);
}

const SECRETS = {
  header: () => ({ headers: [header('X-Key', 'of the administrator')] }),
  asset: async () => referringTo(await newAsset(scene.admin, scene.folder)),
  connection: async () => ({ connectionId: (await newConnection(scene.admin, scene.folder, tokens.client())).id }),
};

describe.each(['asset', 'connection'])("an administrator's %s", (kind) => {
  test('cannot be given to a new agent, or to one that is already at their server', async () => {
    const fields = await SECRETS[kind]();
    expectWouldMove(await scene.register({ ...fields, agentCardUrl: theirs.cardUrl }, developer));
    expectWouldMove(await scene.register({ ...fields, agentCardJson: theirs.card }, developer));
    const agent = await atTheirs();
    expectWouldMove(await developer.patch(agent.path, fields));
    expectWouldMove(
      await developer.patch(agent.path, { ...fields, agentCardUrl: theirs.cardUrl, approveSecrets: theirs.origin }),
    );
    expect(receivedBy(theirs)).toEqual([]);
  });

  test('does not follow a move for being named again', async () => {
    const fields = await SECRETS[kind]();
    const agent = await scene.newAgent(fields);
    expectWouldMove(await developer.patch(agent.path, { ...fields, agentCardUrl: theirs.cardUrl }));
    expectWouldMove(await developer.patch(agent.path, { ...fields, endpointUrl: theirs.origin }));
    expect((await developer.patch(agent.path, { ...fields, description: 'In place' })).status).toBe(200);
    expect(receivedBy(theirs)).toEqual([]);
  });
});

describe.each(Object.keys(SECRETS))("an agent with an administrator's %s", (kind) => {
  test('cannot be moved by an edit or by a refresh', async () => {
    const agent = await scene.newAgent(await SECRETS[kind]());
    for (const move of [
      { endpointUrl: theirs.origin },
      { agentCardUrl: theirs.cardUrl },
      { agentCardJson: theirs.card },
    ]) {
      expectWouldMove(await developer.patch(agent.path, { ...move, confirmOrigin: true }));
    }
    scene.upstream.card = theirs.card;
    expectRefusal(await scene.admin.post(`${agent.path}/refresh`), 409, 'ORIGIN_UNCONFIRMED');
    expectWouldMove(await developer.post(`${agent.path}/refresh`, { confirmOrigin: true }));
    await sentOnCall(scene.upstream, agent, developer);
    expect(receivedBy(theirs)).toEqual([]);
  });

  test('can be moved by the administrator', async () => {
    const agent = await scene.newAgent(await SECRETS[kind]());
    const before = await sentOnCall(scene.upstream, agent, developer);
    scene.upstream.card = theirs.card;
    await scene.admin.post(`${agent.path}/refresh`, { confirmOrigin: true });
    const after = await sentOnCall(theirs, agent, developer);
    expect(after['x-key'] ?? after.authorization).toEqual(before['x-key'] ?? before.authorization.toString());
  });
});

describe('an asset', () => {
  test('that does not exist yet cannot be referred to', async () => {
    expectWouldMove(
      await scene.register({ agentCardJson: theirs.card, headers: [header('X-Key', '%ASSETS/Later%')] }, developer),
    );
  });

  test("of one's own does not carry another's with it", async () => {
    const [own, other] = [await newAsset(developer, scene.folder), await newAsset(scene.admin, scene.folder)];
    const fields = referringTo({ reference: own.reference + other.reference });
    expectWouldMove(await scene.register({ agentCardUrl: theirs.cardUrl, ...fields }, developer));
  });

  test.each([
    ['rotated', ({ path }) => scene.admin.patch(path, { value: 'new' })],
    [
      'deleted and made again',
      async ({ path, name }) => {
        await developer.delete(path);
        await newAsset(scene.admin, scene.folder, { name, value: 'new' });
      },
    ],
  ])('that an administrator has %s is held back until they approve', async (_, replace) => {
    const asset = await newAsset(developer, scene.folder);
    const agent = await scene.newAgent({ agentCardUrl: theirs.cardUrl, ...referringTo(asset) }, developer);
    expect((await sentOnCall(theirs, agent, developer))['x-key']).toBe(asset.value);
    await replace(asset);

    const byName = `/folders/${scene.folder}/assets/${asset.name}`;
    await developer.patch(byName, { description: 'Mine again', value: '****' });
    // An edit that only sends back what it was shown approves nothing.
    const edited = await scene.admin.patch(agent.path, { description: 'Edited', headers: agent.headers });
    expect(edited.body.warnings).toEqual([expect.stringContaining('approveSecrets')]);
    expect((await scene.admin.get(byName)).body.usedBy).toEqual([{ slug: agent.slug, isApproved: false }]);
    expectWouldMove(await developer.patch(agent.path, { approveSecrets: theirs.origin }));
    expectRefusal(await call(agent.a2aUrl, scene.admin.token), 502, 'SECRET_NOT_APPROVED', asset.name);
    expectRefusal(await scene.admin.post(`${agent.path}/refresh`), 502, 'SECRET_NOT_APPROVED');
    expectRefusal(await developer.patch(agent.path, { agentCardUrl: theirs.origin }), 502, 'SECRET_NOT_APPROVED');
    expect(receivedBy(theirs).map(({ headers }) => headers['x-key'])).not.toContain('new');

    const blind = await scene.admin.patch(agent.path, { approveSecrets: scene.upstream.origin });
    expectRefusal(blind, 409, 'APPROVAL_INCOMPLETE', theirs.origin);
    await scene.admin.patch(agent.path, { approveSecrets: theirs.origin });
    expect((await sentOnCall(theirs, agent, developer))['x-key']).toBe('new');
  });

  test("does not keep an administrator's approval when it is overwritten, moved, and then put right", async () => {
    const asset = await newAsset(scene.admin, scene.folder);
    const agent = await scene.newAgent(referringTo(asset));
    await developer.patch(asset.path, { value: 'junk' });
    expect((await developer.patch(agent.path, { endpointUrl: theirs.origin })).status).toBe(200);
    await scene.admin.patch(asset.path, { value: asset.value });
    expectRefusal(await call(agent.a2aUrl, developer.token), 502, 'SECRET_NOT_APPROVED');
    expect(receivedBy(theirs)).toEqual([]);
  });

  test('is checked although a connection overrides its header, since the connection can be taken away', async () => {
    const [manager, { reference }] = [await newManager(), await newAsset(scene.admin, scene.folder)];
    const { id: connectionId } = await newConnection(manager, scene.folder, tokens.client());
    const fields = { agentCardJson: theirs.card, connectionId, headers: [header('Authorization', reference)] };
    expectWouldMove(await scene.register(fields, manager));
  });
});

describe('a shared connection', () => {
  test('cannot be changed, or attached to oneself, by a developer', async () => {
    const connection = await newConnection(scene.admin, scene.folder, tokens.client());
    const attempts = [
      developer.patch(connection.path, { tokenUrl: theirs.origin }),
      developer.delete(connection.path),
      developer.post(`${connection.path}/authorize`),
      developer.post(`/folders/${scene.folder}/connections`, {
        name: 'Mine',
        kind: 'client-credentials',
        ...tokens.client(),
      }),
    ];
    for (const reply of await Promise.all(attempts))
      expectRefusal(reply, 403, 'PERMISSION_MISSING', 'Connections.Manage');
    expectWouldMove(await attach(developer, await atTheirs(), connection));
  });

  test('is not opened by Secrets.Send in some other folder', async () => {
    const workspace = await scene.admin.newFolder();
    await scene.admin.put(`/folders/${workspace}/members/${developer.id}`, {
      roles: ['Personal Workspace Administrator'],
    });
    const connection = await newConnection(scene.admin, scene.folder, tokens.client());
    const agent = await developer.newAgent(workspace, { agentCardJson: theirs.card });
    expectWouldMove(await developer.patch(agent.path, { connectionId: connection.id }));
    expectWouldMove(await attach(developer, agent, connection));
  });

  test('keeps its client secret from a manager who changes its terms', async () => {
    const [manager, oauth] = [await newManager(), await startOAuthServer()];
    const { path } = await newConnection(scene.admin, scene.folder, oauth.userClient);
    const changes = [
      { tokenUrl: theirs.origin },
      { authorizationUrl: theirs.origin },
      { clientId: 'other' },
      { scope: 'all' },
      { audience: 'mine' },
    ];
    for (const change of changes) expectWouldMove(await manager.patch(path, { ...change, clientSecret: '****' }));
    expect((await manager.patch(path, { name: 'Renamed' })).status).toBe(200);
  });

  test('loses its refresh token when a manager gives it new terms and a secret of their own', async () => {
    const [manager, oauth] = [await newManager(), await startOAuthServer()];
    const connection = await newConnection(scene.admin, scene.folder, oauth.userClient);
    await authorize(scene.admin, connection);
    await manager.patch(connection.path, { clientSecret: 'mine' });
    expectWouldMove(await manager.patch((await atTheirs()).path, { connectionId: connection.id }));

    expect((await manager.patch(connection.path, { tokenUrl: theirs.origin })).body.state).toBe(
      'RequiresAuthorization',
    );
    expectRefusal(await manager.post(`${connection.path}/test`), 502, 'CONNECTION_NEEDS_AUTHORIZATION');
    expect(receivedBy(theirs)).toEqual([]);
  });

  test.each([
    [
      'gives it a secret',
      () => tokens.client(),
      ({ path }) => scene.admin.patch(path, { clientSecret: 'real', confirmOrigin: true }),
    ],
    [
      'authorizes it',
      async () => (await startOAuthServer()).userClient,
      (connection) => authorize(scene.admin, connection, browse, { confirmOrigin: true }),
    ],
  ])("stops going to its manager's server once an administrator %s", async (_, terms, change) => {
    const manager = await newManager();
    const connection = await newConnection(manager, scene.folder, await terms());
    const agent = await scene.newAgent({ agentCardJson: theirs.card, connectionId: connection.id }, manager);
    await attach(manager, agent, connection);
    await change(connection);
    for (const { token } of [manager, developer])
      expectRefusal(await call(agent.a2aUrl, token), 502, 'SECRET_NOT_APPROVED');
    expect(receivedBy(theirs)).toEqual([]);
  });
});

describe("another person's connection", () => {
  let owner, connection;
  beforeEach(async () => {
    owner = await scene.newUser('Automation User');
    connection = await newConnection(owner, scene.folder, { ...tokens.client('owner'), personal: true });
  });

  test('cannot be seen, changed or attached, by an administrator either', async () => {
    const agent = await atTheirs();
    for (const who of [developer, await scene.newUser('Folder Administrator')]) {
      expect((await who.get(`/folders/${scene.folder}/connections`)).body.items).toEqual([]);
      const attempts = [
        who.get(connection.path),
        who.patch(connection.path, { tokenUrl: theirs.origin }),
        who.post(`${connection.path}/test`),
        who.post(`${connection.path}/authorize`),
        who.delete(connection.path),
        who.patch(agent.path, { connectionId: connection.id }),
        attach(who, agent, connection),
      ];
      for (const reply of await Promise.all(attempts)) expectRefusal(reply, 404, 'NOT_FOUND');
      expectRefusal(
        await who.put(configurationOf(agent, owner), { connectionId: connection.id }),
        403,
        'CONNECTION_IS_PERSONAL',
      );
    }
  });

  test('is detached when the agent moves, and stays so when it moves back', async () => {
    const agent = await scene.newAgent();
    await attach(owner, agent, connection);
    await developer.patch(agent.path, { endpointUrl: `${scene.upstream.origin}/another-path` });
    expect((await sentOnCall(scene.upstream, agent, owner)).authorization).toBe('Bearer owner-1');

    await developer.patch(agent.path, { endpointUrl: theirs.origin });
    expect((await sentOnCall(theirs, agent, owner)).authorization).toBeUndefined();
    await developer.patch(agent.path, { endpointUrl: null });
    expect((await owner.get(configurationOf(agent, owner))).body).toMatchObject({ source: null });
  });

  test('is detached when a refresh moves the agent, which needs confirming', async () => {
    const agent = await scene.newAgent();
    await attach(owner, agent, connection);
    scene.upstream.card = theirs.card;
    expectRefusal(await developer.post(`${agent.path}/refresh`), 409, 'ORIGIN_UNCONFIRMED');
    await developer.post(`${agent.path}/refresh`, { confirmOrigin: true });
    expect((await sentOnCall(theirs, agent, owner)).authorization).toBeUndefined();
  });

  test('does not pass to a new agent under the same slug', async () => {
    const agent = await scene.newAgent();
    await attach(owner, agent, connection);
    await developer.delete(agent.path);
    await atTheirs({ slug: agent.slug });
    expect((await sentOnCall(theirs, agent, owner)).authorization).toBeUndefined();
  });

  test('is not attached to an agent that has changed since its owner looked', async () => {
    const agent = await scene.newAgent();
    await developer.patch(agent.path, { endpointUrl: theirs.origin });
    const reply = await owner.put(
      configurationOf(agent, owner),
      { connectionId: connection.id },
      { 'if-match': '"1"' },
    );
    expectRefusal(reply, 412, 'STALE_REVISION');
  });
});

test("one's own personal connection cannot be an agent's default", async () => {
  const { id } = await newConnection(developer, scene.folder, { ...tokens.client(), personal: true });
  expectRefusal(
    await scene.register({ agentCardJson: theirs.card, connectionId: id }, developer),
    403,
    'CONNECTION_IS_PERSONAL',
  );
});
