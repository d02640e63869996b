import { createPublicKey, verify } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { rawLog, sha256 } from './tamper.js';
import { succeeded } from './used.js';

const checkpointsOf = ({ output }) => output.match(/gatehouse-checkpoint-1[^"]*/g);

async function started(flags = {}) {
  const gateway = await startGateway({ flags });
  onTestFinished(() => gateway.stop());
  return gateway;
}

test('a checkpoint is as the format says, and is signed at the interval only when there is news', async () => {
  const gateway = await started({ 'checkpoint-interval': '20ms' });
  await gateway.admin.newFolder();
  const events = await rawLog(gateway.store).read();
  await expect.poll(() => checkpointsOf(gateway).at(-1), { timeout: 10_000 }).toContain(`Z ${events.length} `);
  const line = checkpointsOf(gateway).at(-1);

  const words = line.split(' ');
  const { installationId, checkpoint } = (await gateway.admin.get('/status')).body;
  expect(words.slice(1, 6)).toEqual([
    installationId,
    expect.stringMatching(/^\d{4}-.*Z$/),
    String(events.length),
    events.reduce((running, { hash }) => sha256(running + hash), ''),
    events.at(-1).hash,
  ]);
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: words[6] }, format: 'jwk' });
  expect(verify(null, Buffer.from(words.slice(0, 6).join(' ')), key, Buffer.from(words[7], 'base64url'))).toBe(true);

  await gateway.kill('SIGTERM');
  expect([checkpoint, checkpointsOf(gateway).length]).toEqual([line, 2]);
  expect((await gateway.store.sql('SELECT text FROM checkpoints')).map(({ text }) => text)).toEqual(
    checkpointsOf(gateway),
  );
});

test('a stop signs what is new, and so does the start after a kill', async () => {
  const gateway = await started();
  const covered = () => Number(checkpointsOf(gateway).at(-1).split(' ')[3]);
  await gateway.admin.newFolder();
  await gateway.kill('SIGTERM');
  const before = covered();
  expect(before).toBe((await rawLog(gateway.store).read()).length);

  await gateway.start();
  await gateway.admin.newFolder();
  await gateway.kill();
  await gateway.start();
  await expect.poll(covered).toBe(before + 1);
});

test('verification holds beside a server that is busy signing', async () => {
  const gateway = await started({ 'checkpoint-interval': '1ms' });
  let isBusy = true;
  const writing = (async () => {
    for (let count = 0; isBusy && count < 5000; count++) await gateway.admin.newFolder();
  })();
  const outcomes = [];
  for (let round = 0; round < 3; round++) outcomes.push(await gateway.offline(['audit', 'verify']));
  isBusy = false;
  await writing;
  outcomes.forEach(succeeded);
});

test('a forged event is never signed, and the status says why the follower stopped', async () => {
  const gateway = await started({ 'checkpoint-interval': '20ms' });
  await gateway.store.sql(
    `INSERT INTO events SELECT 99, 'forged', 1, id, text, hash, 'mac', key_id FROM events LIMIT 1`,
  );
  const status = async () => (await gateway.admin.get('/status')).body;
  await expect
    .poll(async () => (await status()).historyProblem, { timeout: 10_000 })
    .toContain('Event 1 of stream forged');
  await gateway.kill('SIGTERM');
  expect(checkpointsOf(gateway)).toHaveLength(1);
  expect(gateway.output.match(/The log cannot be followed/g)).toHaveLength(1);
});
