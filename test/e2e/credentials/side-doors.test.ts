import { beforeEach, describe, expect, test } from 'vitest';
import { callEachNode } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import * as credentials from '../../support/credentials.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const { anotherServer, attach, authorize, header, newAsset, newConnection, receivedBy, sentOnCall } = credentials;

const scene = useScene();
/** A developer who may also manage shared connections, without Secrets.Send; and a server of their own. */
let manager, theirs, tokens;
beforeEach(async () => {
  const name = unique('role');
  await scene.admin.post('/roles', { name, permissions: ['Connections.Manage'] });
  manager = await scene.newUser('Automation Developer', name);
  [theirs, tokens] = [await anotherServer(), await credentials.startTokenEndpoint()];
});

describe('a card on their server that names the real agent', () => {
  let agent, ownCard;
  beforeEach(async () => {
    [ownCard, theirs.card] = [theirs.card, scene.upstream.card];
    agent = await scene.newAgent({ agentCardUrl: theirs.cardUrl }, manager);
  });

  test.each(['an edit', 'a refresh'])(
    "does not get a caller's own token when %s moves the calls there",
    async (how) => {
      const owner = await scene.newUser('Automation User');
      await attach(owner, agent, await newConnection(owner, scene.folder, { ...tokens.client(), personal: true }));
      theirs.card = ownCard;
      if (how === 'an edit') await manager.patch(agent.path, { endpointUrl: theirs.origin });
      else {
        expectRefusal(await manager.post(`${agent.path}/refresh`), 409, 'ORIGIN_UNCONFIRMED');
        await manager.post(`${agent.path}/refresh`, { confirmOrigin: true });
      }
      expect((await sentOnCall(theirs, agent, owner)).authorization).toBeUndefined();
    },
  );

  test('is named to anyone else who adds a secret', async () => {
    const { reference } = await newAsset(scene.admin, scene.folder);
    const { id: connectionId } = await newConnection(scene.admin, scene.folder, tokens.client());
    for (const secret of [
      { headers: [header('X-Key', 'plain')] },
      { headers: [header('X-Key', reference)] },
      { connectionId },
    ]) {
      expectRefusal(
        await scene.admin.patch(agent.path, secret),
        409,
        'ORIGIN_UNCONFIRMED',
        theirs.origin,
        'someone else',
      );
    }
    expect((await scene.admin.patch(agent.path, { description: 'No secret' })).status).toBe(200);
    expect((await manager.patch(agent.path, { headers: [header('X-Own', 'theirs')] })).status).toBe(200);
    expect((await scene.admin.patch(agent.path, { connectionId, confirmOrigin: theirs.origin })).status).toBe(200);
  });
});

test('a token URL that they chose is named to whoever would consent, give a secret or change other terms', async () => {
  const { userClient } = await credentials.startOAuthServer();
  const { path } = await newConnection(scene.admin, scene.folder, { ...userClient, clientSecret: undefined });
  expect((await manager.patch(path, { tokenUrl: theirs.origin })).status).toBe(200);
  const replies = [
    await scene.admin.post(`${path}/authorize`),
    await scene.admin.patch(path, { clientSecret: 'real' }),
    await scene.admin.patch(path, { scope: 'more' }),
  ];
  for (const reply of replies) expectRefusal(reply, 409, 'ORIGIN_UNCONFIRMED', theirs.origin, 'token URL');
  await scene.admin.patch(path, { tokenUrl: userClient.tokenUrl });
  await authorize(scene.admin, { path });
  expect(receivedBy(theirs)).toEqual([]);
});

test("a client secret of their own does not make the key in a token URL's query theirs", async () => {
  const connection = await newConnection(scene.admin, scene.folder, {
    ...tokens.client(),
    tokenUrl: `${tokens.origin}/token?key=real`,
  });
  expect((await manager.patch(connection.path, { clientSecret: 'junk' })).status).toBe(200);
  expectRefusal(await manager.patch(connection.path, { scope: 'all' }), 403, 'SECRET_WOULD_MOVE');
  expectRefusal(
    await scene.register({ agentCardJson: theirs.card, connectionId: connection.id }, manager),
    403,
    'SECRET_WOULD_MOVE',
  );
});

test('a right guess at a secret gets the answer that a wrong one does', async () => {
  const outcomeOf = async (guess) => {
    const asset = await newAsset(scene.admin, scene.folder, { value: 'right' });
    const agent = await scene.newAgent({
      headers: [header('X-Plain', 'right'), header('X-Mixed', `right:${asset.reference}`)],
    });
    const client = { ...tokens.client(), clientSecret: 'right', tokenUrl: `${tokens.origin}/token?key=right` };
    const connection = await newConnection(scene.admin, scene.folder, client);
    const replies = [
      await manager.patch(agent.path, { headers: [header('X-Mixed', `${guess}:${asset.reference}`)] }),
      await manager.patch(agent.path, { headers: [header('X-Plain', guess), { name: 'X-Mixed' }] }),
      await manager.patch(connection.path, { tokenUrl: `${tokens.origin}/token?key=${guess}` }),
      await manager.patch(connection.path, { clientSecret: guess }),
      await manager.patch(asset.path, { value: guess }),
    ];
    return replies.map(({ status, body }) => [status, body.revision]);
  };
  expect(await outcomeOf('right')).toEqual(await outcomeOf('wrong'));
});

test('a personal connection can be removed by a manager once its owner has gone, and not before', async () => {
  const owner = await scene.newUser('Automation User');
  const { path } = await newConnection(owner, scene.folder, { ...tokens.client(), personal: true });
  expectRefusal(await manager.delete(path), 404, 'NOT_FOUND');
  await scene.admin.delete(`/folders/${scene.folder}/members/${owner.id}`);
  expectRefusal(await (await scene.newUser('Automation Developer')).delete(path), 404, 'NOT_FOUND');
  expect((await manager.delete(path)).status).toBe(204);
});

test('a rejected token that cannot be renewed is not sent again, and its connection says so', async () => {
  const oauth = await credentials.startOAuthServer();
  oauth.service.on('beforeResponse', ({ body }) => Object.assign(body, { refresh_token: undefined, token_type: null }));
  const connection = await newConnection(scene.admin, scene.folder, oauth.userClient);
  await authorize(scene.admin, connection);
  const agent = await scene.newAgent({ connectionId: connection.id });
  scene.upstream.onCall = (_, response) => response.writeHead(401).end();
  for (const reply of await callEachNode(scene.gateway, agent, manager.token))
    expectRefusal(reply, 502, 'AGENT_REJECTED_CREDENTIAL');
  for (const reply of await callEachNode(scene.gateway, agent, manager.token))
    expectRefusal(reply, 502, 'CONNECTION_NEEDS_AUTHORIZATION');
  expect([scene.upstream.calls.length, (await scene.admin.get(connection.path)).body.state]).toEqual([
    scene.gateway.nodes.length,
    'RequiresAuthorization',
  ]);
});
