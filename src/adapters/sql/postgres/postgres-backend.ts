import { messageOf } from '../../../application/effects.js';
import type { Access, Backend } from '../backend.js';
import { fromNewerVersion } from '../database.js';
import type { LogTables } from '../log-tables.js';
import { openPool } from './connection.js';
import { Fence } from './fence.js';
import { PostgresBlockTable } from './postgres-block-table.js';
import { PostgresCoordinator } from './postgres-coordinator.js';
import { PostgresDatabase } from './postgres-database.js';
import { PostgresOwnerTable } from './postgres-owner-table.js';
import { FORMAT, inspect, migrate, type Found } from './schema.js';
import { ServerLock } from './server-lock.js';

/** Two turns, and a lease. */
const COORDINATOR_CONNECTIONS = 3;

function refusalOf(name: string, { format, encoding }: Found): Error | undefined {
  if (format > FORMAT) return fromNewerVersion(name);
  return /^(UTF8|SQL_ASCII)$/.test(encoding) ? undefined : new Error(`${name} is in ${encoding}, and must be in UTF8`);
}

/** The schema `gatehouse` of a PostgreSQL database. `name` is the URL as messages may show it. */
export async function openPostgres(
  url: string,
  name: string,
  access: Access,
  { isNode = false } = {},
): Promise<Backend> {
  const [pool, spare, lock] = [openPool(url), openPool(url, COORDINATOR_CONNECTIONS), new ServerLock(url, isNode)];
  const close = async () => {
    await Promise.all([pool.end(), spare.end()]).finally(() => lock.release());
  };
  const unreachable = (error: unknown): never => {
    throw new Error(`Cannot open ${name}: ${messageOf(error)}`, { cause: error });
  };

  let found: Found;
  let tablesAreMade: () => Promise<unknown>;
  try {
    const mayGoOn = access === 'read' || (await lock.take().catch(unreachable));
    if (!mayGoOn) throw new Error(`Another Gatehouse process is using ${name}`);
    tablesAreMade = await lock.holdTables().catch(unreachable);
    found = await inspect(pool).catch(unreachable);
    if (found.format === FORMAT) await tablesAreMade().catch(unreachable);
    const refusal = refusalOf(name, found);
    if (refusal) throw refusal;
  } catch (error) {
    await close();
    throw error;
  }

  let migration: Promise<unknown> | undefined =
    found.format === FORMAT || access !== 'change' ? Promise.resolve() : undefined;
  const onceMigrated = async <Part>(part: Part): Promise<Part> => {
    await (migration ??= migrate(pool, found).then(tablesAreMade).catch(unreachable));
    return part;
  };

  const coordinator = new PostgresCoordinator(spare);
  const fence = new Fence(found.writer, coordinator, access === 'change' && !isNode);
  const takenOver = `Another Gatehouse process took over ${name} while the connection to it was down`;
  let giveUp: (cause: string) => void;
  const lockLost = new Promise<string>((resolve) => (giveUp = resolve));
  lock.afterBreak = async (client) => {
    if (!client || (await fence.isCrossed(client).catch(() => false))) giveUp(takenOver);
  };
  const log = new PostgresDatabase<LogTables>(pool, async (client) => {
    const outcome = await fence.begin(client);
    if (outcome === 'crossed') giveUp(takenOver);
    if (outcome !== 'begun') throw new Error(outcome === 'crossed' ? takenOver : 'This node has lost its turn');
  });
  const owners = new PostgresOwnerTable(pool);
  const run = async (sql: string) => {
    await pool.query(sql);
  };

  return {
    name,
    wasBlank: found.format === 0,
    lockLost,
    coordinator,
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
