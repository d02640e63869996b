import { messageOf } from '../../../application/effects.js';
import type { Access, Backend } from '../backend.js';
import { fromNewerVersion } from '../database.js';
import type { LogTables } from '../log-tables.js';
import { LOCK_SPACE, openPool } from './connection.js';
import { Fence } from './fence.js';
import { PostgresBlockTable } from './postgres-block-table.js';
import { PostgresDatabase } from './postgres-database.js';
import { PostgresOwnerTable } from './postgres-owner-table.js';
import { FORMAT, inspect, migrate, type Found } from './schema.js';
import { ServerLock } from './server-lock.js';

/**
 * Sequence values commit out of order, so a reader that follows the log could pass one that was still to come. Writers
 * therefore take turns.
 */
const BEGIN_IN_TURN = `BEGIN; SELECT pg_advisory_xact_lock(${LOCK_SPACE}, 2)`;

function refusalOf(name: string, { format, encoding }: Found): Error | undefined {
  if (format > FORMAT) return fromNewerVersion(name);
  return /^(UTF8|SQL_ASCII)$/.test(encoding) ? undefined : new Error(`${name} is in ${encoding}, and must be in UTF8`);
}

/** The schema `gatehouse` of a PostgreSQL database. `name` is the URL as messages may show it. */
export async function openPostgres(url: string, name: string, access: Access, _: { isNode?: boolean } = {}): Promise<Backend> {
  const [pool, lock] = [openPool(url), new ServerLock(url)];
  const close = () => pool.end().finally(() => lock.release());
  const unreachable = (error: unknown): never => {
    throw new Error(`Cannot open ${name}: ${messageOf(error)}`, { cause: error });
  };

  let found: Found;
  try {
    const mayGoOn = access === 'read' || (await lock.take().catch(unreachable));
    if (!mayGoOn) throw new Error(`Another Gatehouse process is using ${name}`);
    found = await inspect(pool).catch(unreachable);
    const refusal = refusalOf(name, found);
    if (refusal) throw refusal;
  } catch (error) {
    await close();
    throw error;
  }

  let migration = found.format === FORMAT || access !== 'change' ? Promise.resolve() : undefined;
  const onceMigrated = async <Part>(part: Part): Promise<Part> => {
    await (migration ??= migrate(pool, found).catch(unreachable));
    return part;
  };

  const fence = new Fence(found.writer);
  const takenOver = `Another Gatehouse process took over ${name} while the connection to it was down`;
  let giveUp: (cause: string) => void;
  const lockLost = new Promise<string>((resolve) => (giveUp = resolve));
  lock.afterBreak = async (client) => {
    if (!client || (await fence.isCrossed(client).catch(() => false))) giveUp(takenOver);
  };
  const log = new PostgresDatabase<LogTables>(pool, async (client) => {
    await client.query(BEGIN_IN_TURN);
    if (access !== 'change' || (await fence.passes(client))) return;
    giveUp(takenOver);
    throw new Error(takenOver);
  });
  const owners = new PostgresOwnerTable(pool);
  const run = async (sql: string) => {
    await pool.query(sql);
  };

  return {
    name,
    wasBlank: found.format === 0,
    lockLost,
    log: () => onceMigrated(log),
    owners: () => onceMigrated(owners),
    ownerRows: () => owners.all(),
    traces: () => onceMigrated(new PostgresBlockTable(new PostgresDatabase(pool))),
    hasTraces: () => true,
    scrubSlots: () => run('VACUUM FULL slots'),
    dropOwnersAndTraces: () => run('TRUNCATE owners, trace_blocks, trace_runs, trace_rollups, trace_rollup_sizes'),
    close,
  };
}
