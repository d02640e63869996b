import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { call, codeOf } from '../../support/a2a.js';
import { cuttableLink } from '../../support/cuttable-link.js';
import { startGateway } from '../../support/gateway.js';
import { withPostgres } from '../../support/postgres.js';
import { newKey, newStore } from '../../support/stores.js';
import { withLogChanged } from './tamper.js';
import { failed, onEach, refusal, run, succeeded, usedInstallation } from './used.js';

async function empty(kind) {
  const store = await newStore(kind);
  onTestFinished(store.drop);
  return store;
}

function useInstallation(kind) {
  const used = {};
  beforeAll(async () => Object.assign(used, await usedInstallation(kind)));
  afterAll(() => used.stop());
  return used;
}

onEach(['sqlite', 'postgres', 'eventstoredb', 'postgres+eventstoredb'], (kind) => {
  const used = useInstallation(kind);
  const refusalWith = (env, ...others) => refusal({ ...used.store.env, ...env }, used.store, ...others);

  test('a wrong key refuses to start', async () => {
    expect(await refusalWith({ GATEHOUSE_MASTER_KEY: newKey() })).toContain('master key is wrong');
  });

  test('so does an edited event, and a cut-off end', async () => {
    const edit = (events) => events.map((event) => ({ ...event, text: event.text.replace('latecomer', 'intruder') }));
    expect(await withLogChanged(used.store, edit, refusalWith)).toMatch(
      /Event \d+ of stream access-\S+ does not match its hash/,
    );
    expect(await withLogChanged(used.store, (events) => events.slice(0, -1), refusalWith)).toMatch(
      /Event \d+ of stream access-\S+ is missing/,
    );
  });

  test('so does an event store that is empty, or is that of another installation', async () => {
    const key = used.store.env.GATEHOUSE_MASTER_KEY
      ? {}
      : { GATEHOUSE_MASTER_KEY_FILE: `${used.store.dataDir}/master.key` };
    const other = await empty('eventstoredb');
    const beside = () => refusalWith({ ...key, GATEHOUSE_EVENT_STORE: other.esdb.url }, other);
    expect(await beside()).toContain('The event store is empty, but this database was used');
    await (await startGateway({ store: other })).kill('SIGTERM');
    expect(await beside()).toContain('belongs to another installation');
  });

  test('so do tables of a newer version', async () => {
    const setFormat = (n) =>
      used.store.sql(used.store.database ? `UPDATE format SET version = ${n}` : `PRAGMA user_version = ${n}`);
    await setFormat(2);
    expect(await refusalWith({})).toContain('was written by a newer version');
    await setFormat(1);
  });

  test('and after all that it starts as before', async () => {
    await used.gateway.start();
    await used.expectAllServedBy(used.gateway);
    const second = used.store.database
      ? (await run(used.store, ['store', 'rebuild'])).stderr
      : await refusal(used.store.env);
    expect(second).toContain('Another Gatehouse process is using');
  });
});

onEach(['postgres', 'eventstoredb'], (kind) => {
  test('a store outside the data directory needs a supplied key, and nothing is made without one', async () => {
    const store = await empty(kind);
    expect(await refusal({ ...store.env, GATEHOUSE_MASTER_KEY: '' }, store)).toContain('needs GATEHOUSE_MASTER_KEY');
  });
});

describe('a used event store', () => {
  const used = useInstallation('eventstoredb');

  onEach(['sqlite', 'postgres'], (kind) => {
    test('beside an empty database refuses to start, and makes no tables', async () => {
      const other = await empty(kind);
      const env = { ...other.env, GATEHOUSE_MASTER_KEY: newKey(), GATEHOUSE_EVENT_STORE: used.store.esdb.url };
      expect(await refusal(env, other, used.store)).toContain('events but not the keys');
    });
  });

  test('that is left out refuses to start', async () => {
    expect(await refusal({ ...used.store.env, GATEHOUSE_EVENT_STORE: '' }, used.store)).toContain(
      'The event store is empty',
    );
  });

  test('that is left out is not a loss that could be accepted', async () => {
    const outcome = await run(used.store, ['store', 'rebuild', '--accept-loss'], { GATEHOUSE_EVENT_STORE: '' });
    expect(failed(outcome)).toContain('Check --event-store');
    succeeded(await run(used.store, ['audit', 'verify']));
  });

  test('with an event of a newer format refuses to start', async () => {
    const event = used.store.esdb.events.findLast(({ stream }) => stream.startsWith('gatehouse-'));
    event.metadata = Buffer.from(String(event.metadata).replace('"format":1', '"format":2'));
    expect(await refusal(used.store.env, used.store)).toContain('was written by a newer version');
  });
});

withPostgres('a database that cannot be reached', () => {
  test('is named without its password', async () => {
    const store = await empty('postgres');
    const link = await cuttableLink(store.database.url);
    onTestFinished(link.close);
    link.cut();
    const line = await refusal({
      ...store.env,
      GATEHOUSE_DATABASE: Object.assign(new URL(link.url), { password: 'hunter2' }).href,
    });
    expect(line).toContain(`Cannot open postgres://${new URL(link.url).host}/`);
    expect(line).not.toContain('hunter2');
  });

  test('stops a server whose keys were rotated meanwhile, before it writes with the old ones', async () => {
    const used = await usedInstallation('postgres');
    const link = await cuttableLink(used.store.database.url);
    onTestFinished(() => Promise.all([used.stop(), link.close()]));
    const { gateway, store } = used;
    await gateway.start({ database: link.url });
    link.cut();
    const key = newKey();
    succeeded(await run(store, ['key', 'rotate'], { GATEHOUSE_NEW_MASTER_KEY: key }));
    link.isDown = false;
    const late = await gateway.admin.post('/users', { name: 'late' }).catch(() => undefined);
    expect(late?.status).not.toBe(201);
    await expect
      .poll(() => gateway.output, { timeout: 20_000 })
      .toContain('gatehouse: Another Gatehouse process took over');
    succeeded(await run(store, ['audit', 'verify'], { GATEHOUSE_MASTER_KEY: key }));
  });

  test('fails calls and changes with 503 until it is back, and stops a server whose place was taken meanwhile', async () => {
    const used = await usedInstallation('postgres');
    const link = await cuttableLink(used.store.database.url);
    onTestFinished(() => Promise.all([used.stop(), link.close()]));
    const { gateway, agent, alice } = used;
    await gateway.start({ database: link.url });
    await used.expectCallsServedBy(gateway);

    link.cut();
    expect(codeOf(await call(agent.a2aUrl, alice.token))).toBe('STORE_UNAVAILABLE');
    expect(codeOf(await gateway.admin.post('/folders', { name: 'Lost' }))).toBe('STORE_UNAVAILABLE');
    expect((await fetch(`${gateway.url}/readyz`)).status).toBe(503);
    link.isDown = false;
    await used.expectCallsServedBy(gateway);
    expect((await gateway.admin.post('/folders', { name: 'Lost' })).status).toBe(201);

    link.cut();
    succeeded(await run(used.store, ['store', 'rebuild']));
    link.isDown = false;
    await expect
      .poll(() => gateway.output, { timeout: 20_000 })
      .toContain('gatehouse: Another Gatehouse process took over');
  });
});
