import { expect, test } from 'vitest';
import { openCall } from '../../support/a2a.js';
import { eventually, useCallBed } from '../../support/call-bed.js';
import { delta, deploy, sse, startModel, talk, wordsIn } from '../../support/inbound.js';

const bed = useCallBed({ flags: { 'shutdown-delay': '1m' } });
const probe = (path) =>
  fetch(bed.gateway.url + path).then(
    ({ status }) => status,
    ({ cause }) => cause.code,
  );

test('during the delay it is not ready, and serves calls on connections that it then closes', async () => {
  void bed.gateway.kill('SIGTERM');
  await eventually(() => probe('/readyz')).toBe(503);
  void bed.gateway.kill('SIGTERM');
  const { status, headers } = await openCall(bed.agent.a2aUrl, bed.alice.token);
  expect([status, headers.get('connection'), await probe('/healthz')]).toEqual([200, 'close', 200]);
});

test('a running turn may still call its tool once the gateway has stopped listening', async () => {
  await bed.gateway.kill();
  await bed.gateway.start({ 'shutdown-delay': '0s', 'shutdown-grace': '1m' });
  const model = await startModel();
  const alice = talk(
    await deploy(bed.admin, bed.folder, { runtime: model.runtime, tools: [bed.agent.slug] }),
    bed.alice,
  );
  bed.answerWith({ message: { role: 'ROLE_AGENT', messageId: 'm', parts: [{ text: 'Rain.' }] } });
  const [stalled, turn] = [model.stall(), alice.say('Well?')];
  const { response } = await stalled;

  const exit = bed.gateway.kill('SIGTERM');
  await eventually(() => probe('/healthz')).toBe('ECONNREFUSED');
  const { name } = model.calls[0].json.tools[0].function;
  const asked = { index: 0, id: 'call', type: 'function', function: { name, arguments: '{"message":"Rain?"}' } };
  sse(response, delta({ tool_calls: [asked] }), delta({}, 'tool_calls'), '[DONE]').end();
  expect(wordsIn((await turn).status.message)).toContain('Rain.');
  expect(await exit).toBe(0);
});
