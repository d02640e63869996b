import { expect, test } from 'vitest';
import { Secret } from '../../../src/domain/secret.js';
import { call, sendMessage } from '../../support/a2a.js';
import { eventually } from '../../support/call-bed.js';
import { embedWithClock, header, sentOnCall } from '../../support/credentials.js';
import { deploy, talk } from '../../support/inbound.js';
import { beginPost, readAll } from '../../support/wire.js';

const DAY = 86_400;

/** A request to each kind of agent, of which only the head has come. */
async function uploadsTo(gateway) {
  const { admin, folder } = gateway;
  const agents = [await gateway.newAgent(), await deploy(admin, folder)];
  const uploads = agents.map(({ a2aUrl }) => beginPost(a2aUrl, admin.token));
  await eventually(async () => (await admin.get('/status')).body.openCalls).toBe(2);
  return uploads;
}
const statusesOf = (uploads) => Promise.all(uploads.map(async ({ head }) => (await readAll(await head)).status));

test('a clock that jumps ahead ends no request early', async () => {
  const gateway = await embedWithClock();
  const uploads = await uploadsTo(gateway);
  gateway.pass(DAY);
  // Deadlines are looked at four times a second, so this one's timeout shows that they have been.
  const slow = await gateway.newAgent({ timeouts: { firstByteMs: 1000 } });
  const { onCall } = gateway.upstream;
  gateway.upstream.onCall = () => {};
  expect((await call(slow.a2aUrl, gateway.admin.token)).status).toBe(504);
  gateway.upstream.onCall = onCall;

  for (const { upload } of uploads) upload.end(JSON.stringify(sendMessage()));
  expect(await statusesOf(uploads)).toEqual([200, 200]);
});

test('a clock that is put back keeps no request waiting', async () => {
  const gateway = await embedWithClock({}, { requestTimeout: '2s' });
  const uploads = await uploadsTo(gateway);
  gateway.pass(-DAY);
  expect(await statusesOf(uploads)).toEqual([408, 408]);
});

test('a clock that is put back keeps no old secret in use', async () => {
  let value = 'old';
  const store = {
    name: 'The store',
    serves: () => true,
    read: async () => ({ outcome: 'found', value: new Secret(value) }),
  };
  const gateway = await embedWithClock({ externalStores: { assets: [store] } });
  const agent = await gateway.newAgent({ headers: [header('X-Key', '%ASSETS/Key%')] });
  const sent = async () => (await sentOnCall(gateway.upstream, agent, gateway.admin))['x-key'];
  expect(await sent()).toBe('old');
  value = 'new';
  gateway.pass(-DAY);
  expect(await sent()).toBe('new');
});

test('a conversation and the history keep their order through jumps either way', async () => {
  const { admin, folder, pass } = await embedWithClock();
  const echo = talk(await deploy(admin, folder), admin);
  const { id, contextId } = await echo.say('0');
  for (const days of [-1, 2, -3]) {
    pass(days * DAY);
    await echo.say(String(days), { contextId });
    await admin.patch(`/folders/${folder}`, { name: `Renamed ${days}` });
  }
  expect(await echo.history(id)).toEqual(['0', '0', '-1', '-1', '2', '2', '-3', '-3']);
  expect((await admin.get(`/folders/${folder}`)).body.name).toBe('Renamed -3');
  expect((await admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
});
