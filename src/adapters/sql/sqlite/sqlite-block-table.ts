import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { raw, type Statement } from '../database.js';
import {
  BLOCKS_PER_RUN,
  type Block,
  type BlockSearch,
  type BlockTable,
  type FoundBlock,
  type Rollup,
  type TraceTables,
} from '../traces/block-table.js';
import type { FileSpec } from './connection.js';
import { INSERT_NAME, Names, NAMES_TABLE, SELECT_NAMES } from './names.js';
import { SqliteDatabase } from './sqlite-database.js';
import { blocksWith, REMOVE_EMPTY_SEGMENTS, TERM_TABLES, TermWriter } from './term-index.js';

const MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE trace_blocks (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL, rows TEXT NOT NULL);
   ${TERM_TABLES}
   CREATE TABLE trace_runs (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL);
   CREATE TABLE trace_rollups (
     minute INTEGER, agent INTEGER, bucket INTEGER, tenant INTEGER NOT NULL, folder INTEGER NOT NULL,
     calls INTEGER NOT NULL, failures INTEGER NOT NULL, PRIMARY KEY (minute, agent, bucket)) WITHOUT ROWID;`,
];

// Without a WHERE, the ON would be read as part of a join.
const ADD_ROLLUPS = `
  INSERT INTO trace_rollups
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, failures = failures + excluded.failures`;

const WIDEN_RUN = `INSERT INTO trace_runs VALUES (?, ?, ?) ON CONFLICT DO UPDATE
  SET earliest = min(earliest, excluded.earliest), latest = max(latest, excluded.latest)`;

const SELECT_BLOCKS = `
  SELECT id, rows FROM trace_blocks WHERE id IN (SELECT value FROM json_each(?)) AND latest >= ? AND earliest < ?
  ORDER BY id DESC LIMIT ?`;

/** Segments outlive their blocks for a while, and no id may go back behind one. */
const LAST_BLOCK = `SELECT max(id) AS id
  FROM (SELECT max(id) AS id FROM trace_blocks UNION ALL SELECT max(first_block) FROM term_segments)`;

export interface TraceFile extends Pick<FileSpec, 'path' | 'installationId' | 'readOnly'> {
  /** With less than this free on the disk, traces stop, which leaves room to revoke a token. */
  readonly minFreeBytes: number;
}

/** Traces in a file of their own, under an index of their terms. One worker writes them unsynced, and others read. */
export class SqliteBlockTable implements BlockTable {
  readonly bytesInUse = raw(
    'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
  );
  readonly #readers: Record<string, SqliteDatabase<TraceTables>> = {};
  readonly #terms = new TermWriter();

  private constructor(
    private readonly file: TraceFile,
    readonly writer: SqliteDatabase<TraceTables>,
    readonly codes: Names,
    private lastBlock: number,
  ) {}

  static async open(file: TraceFile): Promise<SqliteBlockTable> {
    const pragmas = ['synchronous = NORMAL'];
    const writer = new SqliteDatabase<TraceTables>({ ...file, pragmas, pageSize: 16384, migrations: MIGRATIONS });
    const names = new Names(await writer.read(raw(SELECT_NAMES)));
    const [last] = await writer.read<{ id: number | null }>(raw(LAST_BLOCK));
    return new SqliteBlockTable(file, writer, names, last?.id ?? 0);
  }

  reader(purpose: string): SqliteDatabase<TraceTables> {
    const { path } = this.file;
    return (this.#readers[purpose] ??= new SqliteDatabase({ path, migrations: MIGRATIONS, readOnly: true }));
  }

  async insert(blocks: readonly Block[], rollups: readonly Rollup[]): Promise<void> {
    const { bavail, bsize } = statfsSync(dirname(this.file.path));
    if (bavail * bsize < this.file.minFreeBytes) throw new Error('The disk is nearly full');

    const names = this.codes.unsaved();
    await this.writer.write([
      ...names.map((name) => raw(INSERT_NAME, ...name)),
      ...this.#terms.add(this.lastBlock + 1, blocks),
      ...blocks.flatMap(({ earliest, latest, rows }) => {
        const id = ++this.lastBlock;
        return [
          raw('INSERT INTO trace_blocks VALUES (?, ?, ?, CAST(? AS TEXT))', id, earliest, latest, rows),
          raw(WIDEN_RUN, Math.floor(id / BLOCKS_PER_RUN), earliest, latest),
        ];
      }),
      ...(rollups.length > 0 ? [raw(ADD_ROLLUPS, JSON.stringify(rollups))] : []),
    ]);
    this.codes.markSaved(names);
  }

  async search(search: BlockSearch): Promise<FoundBlock[]> {
    const { from, to, limit } = search;
    const [reader, found] = [this.reader('searches'), new Array<FoundBlock>()];
    for await (const ids of blocksWith(reader, search)) {
      for (let at = 0; at < ids.length; at += BLOCKS_PER_RUN) {
        const some = JSON.stringify(ids.slice(at, at + BLOCKS_PER_RUN));
        found.push(...(await reader.read<FoundBlock>(raw(SELECT_BLOCKS, some, from, to, limit - found.length))));
        if (found.length === limit) return found;
      }
    }
    return found;
  }

  remove(ids: readonly number[]): Statement[] {
    return [...ids.map((id) => raw('DELETE FROM trace_blocks WHERE id = ?', id)), ...REMOVE_EMPTY_SEGMENTS];
  }

  removeRollups(beforeMinute: number): Statement[] {
    return [raw('DELETE FROM trace_rollups WHERE minute < ?', beforeMinute)];
  }

  async close(): Promise<void> {
    for (const reader of Object.values(this.#readers)) await reader.close();
    await this.writer.close();
  }
}
