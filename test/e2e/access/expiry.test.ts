import { expect, onTestFinished, test } from 'vitest';
import { call } from '../../support/a2a.js';
import { embedGateway } from '../../support/embedded-gateway.js';
import { answerWithTask, startMockAgent } from '../../support/mock-agent.js';
import { expectRefusal } from '../../support/scene.js';

test('a token is refused from the instant that it expires, but a call that it began goes on', async () => {
  let now = Date.now();
  const { admin, folder } = await embedGateway({ allowPrivate: '127.0.0.1/32' }, { now: () => now });
  const upstream = await startMockAgent();
  onTestFinished(upstream.stop);
  const agent = await admin.newAgent(folder, { agentCardJson: upstream.card });
  const { id } = await admin.newUser(folder);
  const { body } = await admin.post(`/users/${id}/tokens`, { name: 'brief', expiresAt: new Date(now + 1000) });

  now += 999;
  upstream.onCall = async (...exchange) => {
    now += 1;
    // Any change makes the gateway look again at the calls that are open.
    await admin.patch(agent.path, { description: 'Changed' });
    answerWithTask(...exchange);
  };
  expect((await call(agent.a2aUrl, body.token)).body).toHaveProperty('result');
  expectRefusal(await call(agent.a2aUrl, body.token), 401, 'TOKEN_EXPIRED');
});
