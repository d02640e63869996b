import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { configOf, LOCK_SPACE, LOCKS, setUpSession } from './connection.js';

const RETRY_MS = 250;
/** A process that has just ended may hold the lock a moment longer. */
const PATIENCE_MS = 1500;

const tryLock = (isShared: boolean) => `
  SELECT pg_try_advisory_lock${isShared ? '_shared' : ''}(${LOCK_SPACE}, ${LOCKS.process}) AS "isOurs", (
    SELECT max(pid) FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND classid = ${LOCK_SPACE} AND objid = ${LOCKS.process} AND granted AND datname = current_database()
  ) AS holder, pg_backend_pid() AS pid`;

const TABLES_LOCK = `(${LOCK_SPACE}, ${LOCKS.tables})`;

/**
 * Nodes share this lock, and an offline command has it alone: no node would hear of what that does to the keys. The lock
 * goes with its connection, and is taken again when that comes back.
 */
export class ServerLock {
  #client: pg.Client | undefined;
  #pid: number | undefined;
  #isReleased = false;

  /** Told if another process holds the lock when the connection comes back, and else given that connection. */
  afterBreak: (client: pg.ClientBase | undefined) => unknown = () => undefined;

  constructor(
    private readonly url: string,
    private readonly isShared: boolean,
  ) {}

  async take(): Promise<boolean> {
    for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
      if ((await this.#try()) === 'taken') return true;
      await sleep(RETRY_MS);
    }
    return false;
  }

  /** Of nodes that start at once, one makes the tables. The others wait here until it calls what this gives, or ends. */
  async holdTables(): Promise<() => Promise<unknown>> {
    const client = this.#client;
    await client?.query(`SELECT pg_advisory_lock${TABLES_LOCK}`);
    return async () => client?.query(`SELECT pg_advisory_unlock${TABLES_LOCK}`);
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    await this.#client?.end();
  }

  async #try(): Promise<'taken' | 'held by another' | 'not yet'> {
    const client = new pg.Client(configOf(this.url));
    try {
      await client.connect();
      await setUpSession(client);
      const [row] = (
        await client.query<{ isOurs: boolean; holder: number | null; pid: number }>(tryLock(this.isShared))
      ).rows;
      if (row?.isOurs && !this.#isReleased) {
        [this.#client, this.#pid] = [client.once('end', () => void this.#retake()), row.pid];
        return 'taken';
      }
      // The server may not have noticed yet that our last connection is gone.
      return row?.holder && row.holder !== this.#pid ? 'held by another' : 'not yet';
    } finally {
      if (this.#client !== client) await client.end();
    }
  }

  async #retake(): Promise<void> {
    while (!this.#isReleased) {
      const outcome = await this.#try().catch(() => 'not yet');
      if (outcome !== 'not yet') return void this.afterBreak(outcome === 'taken' ? this.#client : undefined);
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
}
