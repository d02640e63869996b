import type pg from 'pg';
import { raw } from '../database.js';
import { logMigrations } from '../log-tables.js';
import { PostgresDatabase } from './postgres-database.js';

const KEY = 'TEXT COLLATE "C"';
const SERIAL = 'BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY';
const [LOG_TABLES = ''] = logMigrations({ serial: SERIAL, integer: 'BIGINT', key: KEY, bytes: 'BYTEA' });

/** Entry n takes the schema from format n to format n + 1. */
const MIGRATIONS = [
  `CREATE TABLE format (version INTEGER NOT NULL, writer TEXT NOT NULL);
   INSERT INTO format VALUES (0, '');
   ${LOG_TABLES}
   CREATE TABLE leases (name ${KEY} PRIMARY KEY, holder TEXT NOT NULL, renewed_at TIMESTAMPTZ NOT NULL, lasts INTERVAL NOT NULL);
   CREATE TABLE owners (key ${KEY}, destination ${KEY}, owner TEXT NOT NULL, PRIMARY KEY (key, destination));
   CREATE TABLE trace_blocks (
     id ${SERIAL}, earliest BIGINT NOT NULL, latest BIGINT NOT NULL, terms INTEGER[] NOT NULL, rows TEXT NOT NULL);
   ALTER TABLE trace_blocks ALTER terms SET STORAGE MAIN;
   CREATE INDEX trace_blocks_by_term ON trace_blocks USING gin (terms) WITH (gin_pending_list_limit = 256);
   CREATE TABLE trace_runs (id BIGINT PRIMARY KEY, earliest BIGINT NOT NULL, latest BIGINT NOT NULL, bytes BIGINT NOT NULL);
   CREATE TABLE trace_rollups (
     minute INTEGER, agent ${KEY}, bucket SMALLINT, tenant ${KEY} NOT NULL, folder ${KEY} NOT NULL,
     calls INTEGER NOT NULL, failures INTEGER NOT NULL, PRIMARY KEY (minute, agent, bucket));
   CREATE TABLE trace_rollup_sizes (minute INTEGER PRIMARY KEY, bytes BIGINT NOT NULL);`,
];

export const FORMAT = MIGRATIONS.length;

export interface Found {
  /** 0 where there are no tables. */
  readonly format: number;
  /** The offline command that wrote last. */
  readonly writer: string;
  readonly hasSchema: boolean;
  readonly encoding: string;
}

export async function inspect(pool: pg.Pool): Promise<Found> {
  const { rows } = await pool.query<Pick<Found, 'hasSchema' | 'encoding'> & { hasTables: boolean }>(
    `SELECT to_regnamespace('gatehouse') IS NOT NULL AS "hasSchema", to_regclass('gatehouse.format') IS NOT NULL AS "hasTables",
       current_setting('server_encoding') AS encoding`,
  );
  const { hasTables = false, hasSchema = false, encoding = '' } = rows[0] ?? {};
  const stated = hasTables ? await pool.query<{ version: number; writer: string }>('SELECT * FROM format') : undefined;
  const { version: format = 0, writer = '' } = stated?.rows[0] ?? {};
  return { format, writer, hasSchema, encoding };
}

/** All or nothing. A schema that is there already is used, which takes no right to create one. */
export async function migrate(pool: pg.Pool, { format, hasSchema }: Found): Promise<void> {
  const steps = [
    ...(hasSchema ? [] : ['CREATE SCHEMA gatehouse']),
    ...MIGRATIONS.slice(format),
    `UPDATE format SET version = ${FORMAT}`,
  ];
  await new PostgresDatabase(pool).write(steps.map((step) => raw(step)));
}
