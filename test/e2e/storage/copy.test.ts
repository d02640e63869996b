import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { call, codeOf, rpc } from '../../support/a2a.js';
import { BIN, cleanEnv, startGateway } from '../../support/gateway.js';
import { copyTarget, failed, onEach, refusal, run, succeeded, usedInstallation } from './used.js';

async function bed(from, to) {
  const used = await usedInstallation(from);
  const { target, args } = await copyTarget(used.store, to);
  onTestFinished(() => Promise.all([used.stop(), target.drop()]));
  return { used, source: used.store, target, args };
}

async function serve(store) {
  const gateway = await startGateway({ store });
  onTestFinished(() => gateway.kill());
  return gateway;
}

const ROUTES = [
  'sqlite to postgres',
  'postgres to sqlite',
  'sqlite to eventstoredb',
  'eventstoredb to sqlite',
  'sqlite to postgres+eventstoredb',
];

onEach(ROUTES, (route) => {
  test('the copy serves the same tokens, secrets, task owners, traces and history, and goes on from there', async () => {
    const { used, source, target, args } = await bed(...route.split(' to '));
    const before = await source.contents();
    const outcome = await run(source, args);
    expect(succeeded(outcome)).toContain('complete and verified');
    expect(outcome.stderr).toMatch(/Copied \d+ events.*Copied 9 stored values.*Copied 2 owned.*Copied 4 traces/s);
    expect((await source.contents()).equals(before), 'the source is unchanged').toBe(true);

    const gateway = await serve(target);
    await used.expectAllServedBy(gateway);
    await gateway.as(used.gateway.adminToken).newFolder();
    await gateway.kill('SIGTERM');
    succeeded(await run(target, ['audit', 'verify']));
    expect(failed(await run(source, args))).toContain('holds an installation already');
  });
});

onEach(['sqlite to postgres', 'sqlite to eventstoredb'], (route) => {
  test('a copy that is killed leaves the source as it was and the target unusable, and can be repeated', async () => {
    const { used, source, target, args } = await bed(...route.split(' to '));
    const before = await source.contents();
    for (const lastWords of ['events', 'owned', 'trace']) {
      const child = spawn(process.execPath, [BIN, ...args], { env: { ...cleanEnv(), ...source.env } });
      child.stderr.on('data', (text) => text.includes(lastWords) && child.kill('SIGKILL'));
      expect((await once(child, 'close'))[1]).toBe('SIGKILL');
      expect((await source.contents()).equals(before), 'the source is unchanged').toBe(true);
    }
    expect(await refusal(target.env)).toContain('copy that was not finished');

    // What the source gains meanwhile comes along, though its server was killed with the claim unindexed.
    await used.gateway.start();
    const { id } = (await call(used.agent.a2aUrl, used.alice.token)).body.result;
    await used.gateway.kill();
    succeeded(await run(source, args));

    const gateway = await serve(target);
    await used.expectAllServedBy(gateway);
    const url = used.agent.a2aUrl.replace(used.gateway.url, gateway.url);
    expect(codeOf(await call(url, used.alice.token, rpc('tasks/get', { id })))).toBeUndefined();
  });

  test('a target that holds another installation is refused, and stays as it is', async () => {
    const { source, target, args } = await bed(...route.split(' to '));
    await (await serve(target)).kill('SIGTERM');
    const before = await target.contents();
    expect(failed(await run(source, args))).toContain('another installation');
    expect((await target.contents()).equals(before)).toBe(true);
  });
});

test('a source that is in use or damaged is not copied, and neither is one onto itself or to nowhere', async () => {
  const { used, source, target, args } = await bed('sqlite', 'sqlite');
  expect(failed(await run(source, ['store', 'copy']))).toContain('--to-database or --to-data-dir');
  expect(failed(await run(source, ['store', 'copy', '--to-database', 'mysql://u:hunter2@db']))).toMatch(
    /^(?!.*hunter2).*postgres:/,
  );
  expect(failed(await run(source, ['store', 'copy', '--to-data-dir', source.dataDir]))).toContain(
    'Another Gatehouse process',
  );
  expect(failed(await run(target, ['store', 'copy', '--to-data-dir', source.dataDir]))).toContain('no Gatehouse data');

  await used.gateway.start();
  expect(failed(await run(source, args))).toContain('Another Gatehouse process');
  await used.gateway.kill();
  await source.sql(`DELETE FROM events WHERE text LIKE '%"TokenRevoked"%'`);
  expect(failed(await run(source, args))).toContain('The source fails verification');
  expect(await target.contents()).toHaveLength(0);
});
