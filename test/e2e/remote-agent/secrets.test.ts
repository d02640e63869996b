import { expect, test } from 'vitest';
import { call, fetchCard, sendMessage, V1 } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { cardFor } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();

test('an agent that is sent back as it was shown keeps its secrets, and nothing is recorded', async () => {
  const agent = await scene.newAgent({
    agentCardUrl: `${scene.upstream.cardUrl}?key=one`,
    endpointUrl: `${scene.upstream.origin}/rpc?key=two`,
    headers: [{ name: 'X-Key', value: 'three' }],
  });
  const { agentCardUrl, endpointUrl, headers } = agent;
  expect(headers).toEqual([{ name: 'X-Key', value: '****' }]);
  expect((await scene.admin.patch(agent.path, { agentCardUrl, endpointUrl, headers })).body.revision).toBe(1);

  await scene.admin.patch(agent.path, { headers: [{ name: 'X-Key' }, { name: 'X-Team', value: 'four' }] });
  await call(agent.a2aUrl, scene.admin.token);
  expect(scene.upstream.calls).toMatchObject([
    { url: '/rpc?key=two', headers: { 'x-key': 'three', 'x-team': 'four' } },
  ]);
});

test('a mask is never stored in place of a value', async () => {
  const agent = await scene.newAgent({ agentCardJson: cardFor(`${scene.upstream.origin}/rpc?key=one`) });
  const copies = [
    { agentCardJson: agent.publishedCard },
    { endpointUrl: agent.endpoints[0].url },
    { headers: [{ name: 'X-Key', value: '****' }] },
  ];
  for (const copy of copies) expectRefusal(await scene.admin.patch(agent.path, copy), 400, 'INVALID_INPUT', 'value');
});

test('no token, header value or query value is in a reply, the output or the data directory', async () => {
  const { gateway, admin, upstream } = scene;
  const developer = await scene.newUser('Automation Developer');
  const secrets = [admin.token, developer.token];
  const secret = () => secrets[secrets.push(unique('secret')) - 1];
  const headers = () => [{ name: 'Authorization', value: `Bearer ${secret()}` }];

  const endpoint = `${upstream.origin}/rpc?key=${secret()}`;
  upstream.card = { ...cardFor(endpoint), description: `Call ${endpoint} today` };
  const agent = await scene.newAgent(
    { agentCardUrl: `${upstream.cardUrl}?${secret()}`, headers: headers() },
    developer,
  );
  const replies = [
    await call(agent.a2aUrl, developer.token),
    await call(`${agent.a2aUrl}?token=${secret()}`, secret()),
    await fetchCard(agent.a2aUrl, developer.token),
    await developer.patch(agent.path, { endpointUrl: `${upstream.origin}/v2?key=${secret()}`, headers: headers() }),
    await developer.patch(agent.path, { endpointUrl: `http://me:${secret()}@${upstream.host}` }),
  ];
  expect(upstream.calls[0].url).toContain(secrets[2]);

  upstream.onCall = upstream.onGet = (_, response) => response.destroy();
  replies.push(
    await call(agent.a2aUrl, developer.token, sendMessage('1.0'), V1),
    await developer.post(`${agent.path}/refresh`),
    await scene.register({ agentCardUrl: `${upstream.origin}?key=${secret()}`, headers: headers() }),
  );
  const reads = [agent.path, `${agent.path}/history`, `/folders/${scene.folder}/agents`, '/traces', '/me'];
  for (const path of [...reads, `/users/${developer.id}/tokens`]) replies.push(await admin.get(path));
  expect(replies.map(({ status }) => status).join(' ')).toBe('200 401 200 200 400 502 502 502 200 200 200 200 200 200');

  // Killed, so that the write-ahead logs are searched as well.
  await gateway.kill();
  const stored = (await gateway.stored()).toString('latin1');
  await gateway.start();

  expect(stored).toContain(agent.slug);
  const places = { stored, output: gateway.output, replies: JSON.stringify([agent, replies]) };
  for (const [place, text] of Object.entries(places)) {
    const leaked = secrets.filter((each) => text.includes(each));
    expect(leaked, place).toEqual([]);
  }
});
