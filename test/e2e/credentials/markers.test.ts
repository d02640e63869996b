import { expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { replyOf } from '../../support/api.js';
import {
  anotherServer,
  attach,
  browse,
  configurationOf,
  finish,
  header,
  linkFor,
  newAsset,
  newConnection,
} from '../../support/credentials.js';
import { answerWithTask, sendJson } from '../../support/mock-agent.js';
import { useScene } from '../../support/scene.js';

const scene = useScene({ flags: { 'log-level': 'info' } });
const MARKER = 'PLANTEDMARKER';
const marked = (what) => `${MARKER}-${what}`;

test('a marker in every kind of secret is found in no reply, trace, log or stored byte', async () => {
  const { folder, upstream, gateway } = scene;
  const replies = [];
  const noted = async (request) => (replies.push(await request), replies.at(-1));
  const recording = (client) => ({
    ...client,
    ...Object.fromEntries(
      ['get', 'post', 'put', 'patch', 'delete'].map((verb) => [verb, (...args) => noted(client[verb](...args))]),
    ),
  });
  const [admin, developer, application] = [
    scene.admin,
    await scene.newUser('Automation Developer'),
    await scene.admin.newApplication(folder),
  ].map(recording);

  const provider = await anotherServer();
  const issue = (_, response) =>
    sendJson(response, { access_token: marked('access'), refresh_token: marked('refresh'), expires_in: 0 });
  provider.onCall = issue;
  const client = {
    tokenUrl: `${provider.origin}/token?key=${marked('query')}`,
    clientId: 'c',
    clientSecret: marked('client'),
    clientAuthentication: 'post',
  };
  const shared = await newConnection(admin, folder, client);
  const machine = await newConnection(application, folder, { ...client, personal: true });
  const own = await newConnection(developer, folder, {
    ...client,
    personal: true,
    kind: 'authorization-code',
    authorizationUrl: provider.origin,
  });
  const authorize = async () => {
    const state = new URL(await linkFor(developer, own)).searchParams.get('state');
    await finish(developer, own, await browse(`${own.redirectUri}?code=${marked('code')}&state=${state}`));
    await noted(fetch(`${own.redirectUri}?code=${marked('code')}&state=${marked('state')}`).then(replyOf));
  };
  await authorize();

  const login = { username: marked('username'), password: marked('password') };
  const values = [
    ['Text', marked('text')],
    ['Secret', marked('secret')],
    ['Credential', login],
    ['WindowsCredential', login],
    ['KeyValueList', { [marked('key')]: marked('pair') }],
    ['Text', marked('a\nb')],
  ];
  const assets = [];
  for (const [type, value] of values) assets.push(await newAsset(admin, folder, { type, value }));
  const headers = assets.map(({ reference }, index) => header(`X-${index}`, `${marked('beside')} ${reference}`));
  const agent = await scene.newAgent({
    headers: [header('X-Key', marked('header')), ...headers.slice(0, 4)],
    connectionId: shared.id,
  });
  const broken = await Promise.all(
    headers.slice(4).map((each) => scene.newAgent({ agentCardJson: upstream.card, headers: [each] })),
  );
  await attach(developer, agent, own);
  await attach(application, agent, machine);

  const driveEverything = async () => {
    for (const who of [admin, developer, application]) {
      for (const each of [agent, ...broken]) await noted(call(each.a2aUrl, who.token));
      await who.post(`${agent.path}/refresh`);
      await noted(fetchCard(agent.a2aCardUrl, who.token));
      for (const { path } of [shared, own, machine]) await who.post(`${path}/test`);
      const lists = ['assets', 'connections', 'agents'].map((kind) => `/folders/${folder}/${kind}`);
      for (const path of [
        ...lists,
        agent.path,
        `${agent.path}/history`,
        configurationOf(agent, developer),
        ...assets.map(({ path }) => path),
      ])
        await who.get(path);
    }
  };
  await driveEverything();
  const sent = JSON.stringify([upstream.calls, provider.calls.map(({ url, bytes }) => url + bytes)]);
  for (const what of ['access', 'refresh', 'query', 'client', 'code', 'text', 'secret', 'password', 'beside', 'header'])
    expect(sent).toContain(marked(what));

  // From here on, each server repeats in its refusal all that it was sent.
  const echo =
    (status) =>
    ({ url, headers, bytes }, response) => {
      const all = JSON.stringify([url, headers, bytes.toString()]);
      sendJson(response, { error: all, error_description: all }, status, { 'www-authenticate': all });
    };
  [upstream.onCall, upstream.onGet] = [echo(401), echo(500)];
  await driveEverything();
  [upstream.onCall, provider.onCall] = [answerWithTask, echo(400)];
  await driveEverything();
  await authorize();
  await provider.stop();
  await admin.patch(shared.path, { clientSecret: marked('rotated') });
  await admin.patch(assets[1].path, { value: marked('rotated') });
  await driveEverything();
  await developer.patch(agent.path, { endpointUrl: provider.origin });
  await admin.patch(assets[2].path, { value: marked('of the wrong type') });
  await admin.patch(shared.path, { tokenUrl: marked('no URL'), clientSecret: [marked('no text')] });
  await admin.patch(agent.path, { headers: [header('X-Key', `%ASSETS/${marked('unclosed')}`)] });
  await noted(fetchCard(`${gateway.url}/default/default/agenthub_/api/remote-a2a-agents`, admin.token));
  await admin.get('/history?limit=1000');
  expect((await admin.get('/traces?limit=1000')).body.items.length).toBeGreaterThan(30);

  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 201, 400, 403, 404, 502]));
  expect(replies.map(({ text }) => text).filter((text) => text.includes(MARKER))).toEqual([]);
  expect(gateway.output).toContain('ConnectionAuthorized');
  expect(gateway.output).not.toContain(MARKER);
  expect((await gateway.stored()).includes(MARKER)).toBe(false);
});
