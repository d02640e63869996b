import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gatehouse, startGateway } from '../support/gateway.js';
import { scratchFile } from '../support/scratch-file.js';
import { newKey } from '../support/stores.js';

async function started(options?) {
  const gateway = await startGateway(options);
  onTestFinished(() => gateway.stop());
  return gateway;
}

async function stopped(options?) {
  const gateway = await started(options);
  expect(await gateway.kill('SIGTERM')).toBe(0);
  return gateway;
}

async function refusal({ dataDir }, { env = {}, port = '0' } = {}) {
  const { code, stdout, stderr } = await gatehouse(['serve', '--port', port, '--data-dir', dataDir], { env });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(/^gatehouse: .*\n$/);
  return stderr;
}

test('a first start sets up the defaults, keeps its files private, and prints the token once', async () => {
  const dataDir = scratchFile('data');
  const gateway = await started({ flags: { 'data-dir': dataDir }, env: { GATEHOUSE_ADMIN_TOKEN: '' } });
  const [, token] = /GATEHOUSE_TOKEN=(\S+)/.exec(gateway.output);
  for (const path of [dataDir, ...readdirSync(dataDir).map((name) => join(dataDir, name))]) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
  }

  await gateway.kill();
  await gateway.start();
  expect(gateway.output.match(/gth_/g)).toHaveLength(1);
  expect((await gateway.as(token).get('/me')).body).toMatchObject({ name: 'admin' });
  expect((await gateway.as(token).get('/folders')).body.items).toMatchObject([{ name: 'Shared' }]);
  for (const path of ['healthz', 'readyz']) expect((await fetch(`${gateway.url}/${path}`)).status).toBe(200);
});

test('a supplied token and key are neither printed nor stored', async () => {
  const [token, key] = ['a pass phrase with späces, of 32 characters or more', newKey()];
  const gateway = await started({ env: { GATEHOUSE_ADMIN_TOKEN: token, GATEHOUSE_MASTER_KEY: key } });
  expect((await gateway.as(Buffer.from(token).toString('latin1')).get('/me')).status).toBe(200);

  const everything = [
    gateway.output,
    ...readdirSync(gateway.dataDir).map((name) => readFileSync(join(gateway.dataDir, name))),
  ];
  for (const secret of [token, key]) expect(everything.some((content) => content.includes(secret))).toBe(false);
  expect(existsSync(join(gateway.dataDir, 'master.key'))).toBe(false);
});

describe('it refuses to start, in one line,', () => {
  test('on a data directory or a port that is in use', async () => {
    const gateway = await started();
    const env = { GATEHOUSE_ADMIN_TOKEN: newKey(), GATEHOUSE_LOG_LEVEL: 'warn' };
    expect(await refusal(gateway)).toContain('Another Gatehouse process');
    expect(await refusal({ dataDir: scratchFile('data') }, { env, port: new URL(gateway.url).port })).toContain(
      'EADDRINUSE',
    );
    expect((await gateway.admin.get('/me')).status).toBe(200);
  });

  test('with a master key that is wrong, malformed or missing, and starts again with the right one', async () => {
    const gateway = await stopped({ env: { GATEHOUSE_MASTER_KEY: newKey() } });
    expect(await refusal(gateway, { env: { GATEHOUSE_MASTER_KEY: newKey() } })).toContain('master key is wrong');
    expect(await refusal(gateway, { env: { GATEHOUSE_MASTER_KEY: 'hunter2' } })).toContain('32 bytes in base64');
    expect(await refusal(gateway)).toContain('master key is missing');
    await gateway.start();
    expect((await gateway.admin.get('/me')).status).toBe(200);
  });

  test.each(['tasks.db', 'traces.db'])("with another installation's %s", async (file) => {
    const [gateway, other] = await Promise.all([stopped(), stopped()]);
    copyFileSync(join(other.dataDir, file), join(gateway.dataDir, file));
    expect(await refusal(gateway)).toContain(`${file} belongs to another installation`);
  });

  test('without its events, and makes no new ones', async () => {
    const gateway = await stopped();
    rmSync(join(gateway.dataDir, 'events.db'));
    expect(await refusal(gateway)).toContain('events.db is missing');
    expect(existsSync(join(gateway.dataDir, 'events.db'))).toBe(false);
  });

  test('without its task owners, until the operator says that they are gone', async () => {
    const gateway = await stopped();
    rmSync(join(gateway.dataDir, 'tasks.db'));
    expect(await refusal(gateway)).toContain('tasks.db is missing');
    writeFileSync(join(gateway.dataDir, 'tasks.db'), '');
    await gateway.start();
  });
});
