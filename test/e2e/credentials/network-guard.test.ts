import { beforeEach, expect, test } from 'vitest';
import { call } from '../../support/a2a.js';
import {
  anotherServer,
  browse,
  finish,
  linkFor,
  newConnection,
  receivedBy,
  sentOnCall,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { expectRefusal } from '../../support/scene.js';

// Every name resolves to a listener of the test's own, so even a broken guard would dial nothing else.
const resolver = async () => [{ address: '127.0.0.1', family: 4 }];

let upstream, tokens, port, dialled;
beforeEach(async () => {
  [upstream, tokens, dialled] = [await anotherServer(), await startTokenEndpoint(), 0];
  tokens.server.on('connection', () => dialled++);
  port = new URL(tokens.origin).port;
});

async function setUp(host, allowed, more = {}) {
  const { admin, folder } = await embedGateway({ allowPrivate: [upstream.host, ...allowed].join(',') }, { resolver });
  const connection = await newConnection(admin, folder, {
    ...tokens.client(),
    tokenUrl: `http://${host}:${port}/token`,
    ...more,
  });
  return {
    admin,
    connection,
    agent: await admin.newAgent(folder, { agentCardJson: upstream.card, connectionId: connection.id }),
  };
}

test.each(['127.0.0.1', 'provider.test'])(
  'a token URL at %s is refused, with the flag for all but callers',
  async (host) => {
    const { admin, connection, agent } = await setUp(host, []);
    const flag = `--allow-private ${host}:${port}`;
    expect(connection.warnings).toEqual(host === '127.0.0.1' ? [expect.stringContaining(flag)] : []);

    const reply = await call(agent.a2aUrl, admin.token);
    expectRefusal(reply, 502, 'CONNECTION_UNAVAILABLE', 'network guard');
    expect(reply.text).not.toContain(host);
    expect((await admin.get(`/traces?agentId=${agent.id}`)).body.items[0].detail).toContain(flag);
    expectRefusal(await admin.post(`${connection.path}/test`), 502, 'CONNECTION_UNAVAILABLE', flag);
    expectRefusal(
      await admin.patch(agent.path, { agentCardUrl: upstream.cardUrl }),
      502,
      'CONNECTION_UNAVAILABLE',
      flag,
    );
    expect([dialled, receivedBy(upstream)]).toEqual([0, []]);
  },
);

test('the exchange of a code is guarded too, and the gateway never dials an authorization URL', async () => {
  const { admin, connection } = await setUp('provider.test', [], {
    kind: 'authorization-code',
    authorizationUrl: upstream.origin,
  });
  const state = new URL(await linkFor(admin, connection)).searchParams.get('state');
  const proof = await browse(`${connection.redirectUri}?code=code&state=${state}`);
  expectRefusal(await finish(admin, connection, proof), 502, 'CONNECTION_UNAVAILABLE', '--allow-private');
  expect([dialled, receivedBy(upstream)]).toEqual([0, []]);
});

test('a token URL that the operator allows is dialled, with the loop marker', async () => {
  const { admin, agent } = await setUp('provider.test', [`provider.test:${port}`]);
  const sent = await sentOnCall(upstream, agent, admin);
  expect([sent.authorization, tokens.calls[0].headers['x-gatehouse-hop']]).toEqual([
    'Bearer shared-1',
    sent['x-gatehouse-hop'],
  ]);
});
