import pg from 'pg';

const CONNECT_TIMEOUT_MS = 5000;
const QUERY_TIMEOUT_MS = 30_000;

/** The first half of every advisory lock's key: "gate" in ASCII. */
export const LOCK_SPACE = 0x67617465;

/** The second half. */
export const LOCKS = { process: 1, append: 2, tables: 3, configuration: 4, follower: 5 } as const;

const { INT8, BYTEA } = pg.types.builtins;
const parseBytes = pg.types.getTypeParser(BYTEA) as (text: string) => Buffer;

/** As SQLite gives them. No count or time of ours is beyond what a number holds exactly. */
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(BYTEA, (text) => new Uint8Array(parseBytes(text)));

export const configOf = (url: string): pg.ClientConfig => ({
  connectionString: url,
  fallback_application_name: 'gatehouse',
  connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  query_timeout: QUERY_TIMEOUT_MS,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  types,
});

/**
 * Every query of a large table has an index, which the planner must not pass over. Without the keepalives, the locks of a
 * machine that lost its power would be held for two hours.
 */
export async function setUpSession(client: pg.ClientBase): Promise<void> {
  // A connection that breaks fails its next query, which is where that is dealt with.
  client.on('error', () => undefined);
  await client.query(`
    SET search_path = gatehouse; SET default_transaction_isolation = 'read committed';
    SET enable_seqscan = off; SET jit = off;
    SET statement_timeout = ${QUERY_TIMEOUT_MS}; SET idle_in_transaction_session_timeout = ${QUERY_TIMEOUT_MS};
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`);
}

export function openPool(url: string, max = 10): pg.Pool {
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool does wait for it
  const pool = new pg.Pool({ ...configOf(url), max, onConnect: setUpSession });
  return pool.on('error', () => undefined);
}

export const sqlStateOf = (error: unknown): string | undefined =>
  error instanceof pg.DatabaseError ? error.code : undefined;
