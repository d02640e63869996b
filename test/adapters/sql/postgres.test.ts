import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../../src/adapters/sql/postgres/postgres-backend.js';
import { coordinatorContract } from '../../../src/infrastructure/testing/contracts/coordinator.js';
import { space, task } from '../../../src/infrastructure/testing/contracts/samples.js';
import { cuttableLink } from '../../support/cuttable-link.js';
import { newDatabase, query, withPostgres } from '../../support/postgres.js';
import { backendContracts, logOf, ownersOf } from './backend-contracts.js';

async function at(url, access) {
  const backend = await openPostgres(url, 'the database', access);
  onTestFinished(() => backend.close());
  return backend;
}

async function empty(options?) {
  const database = await newDatabase(options);
  onTestFinished(database.drop);
  return database.url;
}

async function open() {
  const url = await empty();
  const link = await cuttableLink(url);
  onTestFinished(link.close);
  const backend = await at(link.url, 'change');
  await backend.log();
  return { ...backend, url, link, loseNextAnswer: () => link.cutAfter('COMMIT') };
}

/** Writers with connections of their own, as other processes would be. */
const rivals = ({ url }, count) => Promise.all(Array.from({ length: count }, () => at(url, 'read')));

const event = (stream, revision) => ({
  id: randomUUID(),
  stream,
  revision,
  text: '{}',
  hash: 'h',
  mac: 'm',
  keyId: 'k',
});

withPostgres('on PostgreSQL', () => {
  backendContracts(open);
  describe('the coordinator', () =>
    coordinatorContract(test, async () => (await rivals(await open(), 2)).map(({ coordinator }) => coordinator)));

  test('an event that took its position first is not overtaken, however slow its commit', async () => {
    const backend = await open();
    await query(
      backend.url,
      `CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.5); RETURN NULL; END';
       CREATE TRIGGER slow AFTER INSERT ON gatehouse.events FOR EACH ROW WHEN (NEW.stream = 'slow') EXECUTE FUNCTION dawdle()`,
    );
    const [one, other] = await Promise.all((await rivals(backend, 2)).map(logOf));
    const slow = one.events.commit('slow', 0, [event('slow', 1)], []);
    await expect
      .poll(
        () =>
          query(
            backend.url,
            `SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()`,
          ),
        { interval: 5, timeout: 10_000 },
      )
      .toHaveLength(1);
    await other.events.commit('quick', 0, [event('quick', 1)], []);
    expect((await other.events.readAll(undefined, 10)).map((entry) => entry.event.stream)).toEqual(['slow', 'quick']);
    await slow;
  });

  test('of commits and claims from several processes at once, exactly one wins', async () => {
    const backends = await rivals(await open(), 4);
    const [logs, owners] = await Promise.all([Promise.all(backends.map(logOf)), Promise.all(backends.map(ownersOf))]);
    for (let round = 0; round < 20; round++) {
      const commits = await Promise.all(
        logs.map(({ events }) => events.commit('a', round, [event('a', round + 1)], [])),
      );
      expect(commits.toSorted()).toEqual(['committed', 'conflict', 'conflict', 'conflict']);

      const ids = [task(`x${round}`, true), task(`y${round}`, true)];
      const claims = await Promise.all(
        owners.map((each, n) => each.settle(space(), `caller-${n}`, n % 2 ? ids : ids.toReversed())),
      );
      expect(claims.map(String).sort()).toEqual(['nobody,nobody', 'theirs,theirs', 'theirs,theirs', 'theirs,theirs']);
    }
  });

  test('the lock keeps a second process out, is taken again after a break, and tells when it was lost', async () => {
    const backend = await open();
    const locks = () =>
      query(
        backend.url,
        `SELECT 1 FROM pg_locks, pg_database d WHERE locktype = 'advisory' AND d.oid = database AND datname = current_database()`,
      );
    await expect(at(backend.url, 'lock')).rejects.toThrow('Another Gatehouse process is using the database');

    backend.link.cut();
    await expect.poll(locks).toHaveLength(0);
    backend.link.isDown = false;
    await expect.poll(locks, { timeout: 10_000 }).toHaveLength(1);

    backend.link.cut();
    await at(backend.url, 'change');
    backend.link.isDown = false;
    expect(await backend.lockLost).toContain('took over the database');
  });

  test("it keeps to its own schema, and refuses an encoding that cannot hold everyone's text", async () => {
    const url = await empty();
    await query(url, 'CREATE TABLE events (theirs TEXT)');
    const { events } = await logOf(await at(url, 'change'));
    expect(await events.commit('a', 0, [event('a', 1)], [])).toBe('committed');
    expect(await query(url, 'SELECT * FROM public.events')).toEqual([]);

    const latin = await empty(`TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'`);
    await expect(at(latin, 'change')).rejects.toThrow('must be in UTF8');
  });
});
