import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { raw, type Statement } from '../database.js';
import {
  BLOCKS_PER_RUN,
  type Block,
  type BlockSearch,
  type BlockTable,
  type FoundBlock,
  type TraceTables,
} from '../traces/block-table.js';
import type { FileSpec } from './connection.js';
import { INSERT_NAME, Names, NAMES_TABLE, SELECT_NAMES } from './names.js';
import { SqliteDatabase } from './sqlite-database.js';

const MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE trace_blocks (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL, rows TEXT NOT NULL);
   CREATE VIRTUAL TABLE block_terms USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
   CREATE TABLE trace_runs (id INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL);`,
];

const WIDEN_RUN = `INSERT INTO trace_runs VALUES (?, ?, ?) ON CONFLICT DO UPDATE
  SET earliest = min(earliest, excluded.earliest), latest = max(latest, excluded.latest)`;

// libsql binds every number as a real, and the full-text index takes only integers as bounds.
const SEARCH = `
  SELECT id, rows FROM block_terms CROSS JOIN trace_blocks ON id = block_terms.rowid
  WHERE block_terms MATCH ? AND block_terms.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
    AND latest >= ? AND earliest < ?
  ORDER BY block_terms.rowid DESC LIMIT ?`;

export interface TraceFile extends Pick<FileSpec, 'path' | 'installationId' | 'readOnly'> {
  /** With less than this free on the disk, traces stop, which leaves room to revoke a token. */
  readonly minFreeBytes: number;
}

/** Traces in a file of their own, under the full-text index. One worker writes them unsynced, and another reads. */
export class SqliteBlockTable implements BlockTable {
  readonly bytesInUse = raw(
    'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
  );
  #reader: SqliteDatabase<TraceTables> | undefined;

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
    const [last] = await writer.read<{ id: number | null }>(raw('SELECT max(id) AS id FROM trace_blocks'));
    return new SqliteBlockTable(file, writer, names, last?.id ?? 0);
  }

  reader(): SqliteDatabase<TraceTables> {
    return (this.#reader ??= new SqliteDatabase({ path: this.file.path, migrations: MIGRATIONS, readOnly: true }));
  }

  async insert(blocks: readonly Block[]): Promise<void> {
    const { bavail, bsize } = statfsSync(dirname(this.file.path));
    if (bavail * bsize < this.file.minFreeBytes) throw new Error('The disk is nearly full');

    const names = this.codes.unsaved();
    await this.writer.write([
      ...names.map((name) => raw(INSERT_NAME, ...name)),
      ...blocks.flatMap(({ earliest, latest, rows, terms }) => {
        const id = ++this.lastBlock;
        return [
          raw('INSERT INTO trace_blocks VALUES (?, ?, ?, CAST(? AS TEXT))', id, earliest, latest, rows),
          raw('INSERT INTO block_terms (rowid, terms) VALUES (CAST(? AS INTEGER), ?)', id, terms),
          raw(WIDEN_RUN, Math.floor(id / BLOCKS_PER_RUN), earliest, latest),
        ];
      }),
    ]);
    this.codes.markSaved(names);
  }

  search({ terms, lowestId, highestId, from, to, limit }: BlockSearch): Promise<FoundBlock[]> {
    const match = terms.map((anyOf) => `(${anyOf.map((term) => `"${term}"`).join(' OR ')})`).join(' AND ');
    return this.reader().read(raw(SEARCH, match, lowestId, highestId, from, to, limit));
  }

  remove(ids: readonly number[]): Statement[] {
    return ids.flatMap((id) => [
      raw('DELETE FROM trace_blocks WHERE id = ?', id),
      raw('DELETE FROM block_terms WHERE rowid = CAST(? AS INTEGER)', id),
    ]);
  }

  async close(): Promise<void> {
    await this.#reader?.close();
    await this.writer.close();
  }
}
