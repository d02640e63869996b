import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { scratchDirectory } from '../../support/gateway.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const directory = scratchDirectory();
afterAll(() => rmSync(directory, { recursive: true }));

function certify(name, altName, ...signing) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name}`;
  const output = `-addext subjectAltName=${altName} -keyout ${name}.key -out ${name}.pem`;
  execFileSync('openssl', [...`${request} ${output}`.split(' '), ...signing], { cwd: directory, stdio: 'pipe' });
  return { key: readFileSync(join(directory, `${name}.key`)), cert: readFileSync(join(directory, `${name}.pem`)) };
}
certify('authority', 'DNS:authority.test');
const BY_AUTHORITY = ['-CA', 'authority.pem', '-CAkey', 'authority.key'];
const trusted = certify('trusted', 'IP:127.0.0.1', ...BY_AUTHORITY);

// Node's own switch for skipping verification must have no effect.
const scene = useScene({
  flags: { 'ca-file': join(directory, 'authority.pem') },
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
  ['from an unknown authority', certify('stranger', 'IP:127.0.0.1')],
  ['for another host', certify('misnamed', 'DNS:other.test', ...BY_AUTHORITY)],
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
