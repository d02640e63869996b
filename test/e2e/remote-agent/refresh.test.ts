import { beforeEach, describe, expect, test } from 'vitest';
import { call, fetchCard } from '../../support/a2a.js';
import { cardFor, sendJson, startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const KEY = { headers: [{ name: 'X-Key', value: 'hunter2' }] };
const refresh = (agent, body = {}, client = scene.admin) => client.post(`${agent.path}/refresh`, body);

/** Makes the next fetch of the card wait for something else to be done. */
function duringFetch(interruption) {
  scene.upstream.onGet = async (_, response) => {
    await interruption();
    sendJson(response, scene.upstream.card);
  };
}

test('calls and the served card follow the stored card until it is refreshed', async () => {
  const agent = await scene.newAgent({ ...KEY, agentCardUrl: `${scene.upstream.cardUrl}?code=1` });
  const inUse = async () => {
    await call(agent.a2aUrl, scene.admin.token);
    return [scene.upstream.calls.at(-1).url, (await fetchCard(agent.a2aUrl, scene.admin.token)).body.version];
  };
  scene.upstream.card = { ...cardFor(`${scene.upstream.origin}/v2`), version: '2.0.0' };
  expect(await inUse()).toEqual(['/rpc', '1.0.0']);

  expect((await refresh(agent)).body.revision).toBe(2);
  expect(await inUse()).toEqual(['/v2', '2.0.0']);
  expect(scene.upstream.gets[1]).toMatchObject({ url: scene.upstream.gets[0].url, headers: { 'x-key': 'hunter2' } });
  expect((await scene.admin.get(`${agent.path}/history`)).body.items[1].type).toBe('CardRefreshed');
});

test('a failed refresh keeps the stored card', async () => {
  const agent = await scene.newAgent();
  scene.upstream.onGet = (_, response) => response.writeHead(500).end();
  expectRefusal(await refresh(agent), 502, 'CARD_FETCH_FAILED', 'HTTP 500');
  expect((await scene.admin.get(agent.path)).body).toMatchObject({ revision: 1, publishedCard: scene.upstream.card });
});

test('a refresh does not overwrite a change made while it was fetching', async () => {
  const agent = await scene.newAgent();
  duringFetch(() => scene.admin.patch(agent.path, { agentCardUrl: agent.agentCardUrl, name: 'Renamed' }));
  expectRefusal(await refresh(agent), 409, 'CHANGED_MEANWHILE');
});

describe('moving an agent that has a stored header', () => {
  let elsewhere, setter, colleague, agent;
  beforeEach(async ({ onTestFinished }) => {
    elsewhere = await startMockAgent();
    onTestFinished(elsewhere.stop);
    [setter, colleague] = [await scene.newUser('Automation Developer'), await scene.newUser('Automation Developer')];
    agent = await scene.newAgent(KEY, setter);
  });

  test('by a refresh needs confirmation, from someone who knows the value', async () => {
    scene.upstream.card = elsewhere.card;
    expectRefusal(await refresh(agent, {}, setter), 409, 'ORIGIN_UNCONFIRMED', scene.upstream.origin, elsewhere.origin);
    expectRefusal(await refresh(agent, { confirmOrigin: true }, colleague), 403, 'SECRET_WOULD_MOVE', 'X-Key');
    await call(agent.a2aUrl, setter.token);
    expect(elsewhere.calls).toEqual([]);

    await refresh(agent, { confirmOrigin: elsewhere.origin }, setter);
    await call(agent.a2aUrl, setter.token);
    expect(elsewhere.calls).toMatchObject([{ headers: { 'x-key': 'hunter2' } }]);
  });

  test('by an edit is refused to a colleague before anything is sent', async () => {
    const moves = [
      { agentCardUrl: elsewhere.cardUrl },
      { agentCardJson: elsewhere.card },
      { endpointUrl: elsewhere.origin },
    ];
    for (const move of moves) {
      expectRefusal(await colleague.patch(agent.path, { ...move, headers: agent.headers }), 403, 'SECRET_WOULD_MOVE');
    }
    expect(elsewhere.gets).toEqual([]);
  });

  test('is open to a colleague who brings a value, and then only that one is sent', async () => {
    const headers = [{ name: 'X-Key', value: 'their own' }];
    await colleague.patch(agent.path, { agentCardUrl: elsewhere.cardUrl, headers });
    await call(agent.a2aUrl, colleague.token);
    const sent = [...elsewhere.gets, ...elsewhere.calls].map((request) => request.headers['x-key']);
    expect(sent).toEqual(['their own', 'their own']);
  });

  test('is open to a holder of Secrets.Send, for as long as they hold it', async () => {
    const boss = await scene.newUser('Folder Administrator');
    expect((await boss.patch(agent.path, { endpointUrl: elsewhere.origin })).status).toBe(200);
    await boss.patch(agent.path, { endpointUrl: null });

    scene.upstream.card = elsewhere.card;
    duringFetch(() =>
      scene.admin.put(`/folders/${scene.folder}/members/${boss.id}`, { roles: ['Automation Developer'] }),
    );
    expectRefusal(await refresh(agent, { confirmOrigin: true }, boss), 403, 'SECRET_WOULD_MOVE');
  });
});
