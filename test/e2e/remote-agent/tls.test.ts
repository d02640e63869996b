import { expect, onTestFinished, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { useAuthority } from '../../support/certificates.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const authority = useAuthority();
const trusted = authority.issue('trusted', 'IP:127.0.0.1');

// Node's own switch for skipping verification must have no effect.
const scene = useScene({
  flags: { 'ca-file': authority.caFile },
  env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' },
});

async function secureAgent(tls) {
  const agent = await startMockAgent({ tls });
  onTestFinished(agent.stop);
  return agent;
}

test('an agent whose certificate comes from the private authority is registered and called', async () => {
  const agent = await scene.newAgent({ agentCardUrl: (await secureAgent(trusted)).origin });
  expect((await call(agent.a2aUrl, scene.admin.token)).status).toBe(200);
});

test.each([
  ['from an unknown authority', authority.selfSigned('stranger', 'IP:127.0.0.1')],
  ['for another host', authority.issue('misnamed', 'DNS:other.test')],
])('an agent whose certificate is %s is sent nothing', async (_, tls) => {
  const secure = await secureAgent(tls);
  expectRefusal(await scene.register({ agentCardUrl: secure.origin }), 502, 'CARD_FETCH_FAILED', 'certificate');
  const pasted = await scene.newAgent({ agentCardJson: secure.card });
  expectRefusal(await call(pasted.a2aUrl, scene.admin.token), 502, 'AGENT_UNREACHABLE');
  expect([...secure.gets, ...secure.calls]).toEqual([]);
});

test('a card read over https that names an http endpoint needs confirmation, at first and on a refresh', async () => {
  const secure = await secureAgent(trusted);
  const agent = await scene.newAgent({ agentCardUrl: secure.origin });
  secure.card = scene.upstream.card;

  const attempts = [
    (body) => scene.register({ agentCardUrl: secure.origin, ...body }),
    (body) => scene.admin.post(`${agent.path}/refresh`, body),
  ];
  for (const attempt of attempts) {
    expectRefusal(await attempt({}), 409, 'ORIGIN_UNCONFIRMED', secure.origin, scene.upstream.origin);
    expect((await attempt({ confirmOrigin: true })).body.endpoints[0].url).toBe(scene.upstream.card.url);
  }
});
