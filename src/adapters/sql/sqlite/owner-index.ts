import type { IdentityId } from '../../../domain/names.js';
import type { OwnerRow, OwnerTable } from '../owners/owner-table.js';
import { connect, isBusy, transaction, valueOf, type Connection } from './connection.js';
import { INSERT_NAME, Names, NAMES_TABLE, SELECT_NAMES } from './names.js';
import { memberOf, objectOf, OwnerSlice, ROW_OF_MEMBER, type NumberedRow } from './owner-slice.js';

export const OWNER_MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE owners (
     key TEXT NOT NULL, destination INTEGER NOT NULL, owner INTEGER NOT NULL, PRIMARY KEY (key, destination)
   ) WITHOUT ROWID;
   CREATE TABLE filters (slice INTEGER PRIMARY KEY, bits BLOB NOT NULL);
   CREATE TABLE claims (sequence INTEGER PRIMARY KEY, rows TEXT NOT NULL);`,
];

/** A slice is indexed once for every so many new rows, which bounds both the rows in memory and each pause. */
const ROWS_PER_SLICE = 4096;

export const withNames =
  (names: Names) =>
  ([key, destination, owner]: NumberedRow): OwnerRow => [
    key,
    names.nameOf(destination) ?? '',
    names.nameOf(owner) as IdentityId,
  ];

/**
 * The file of task owners, on the main thread, since a round trip to a worker costs more than a whole call should.
 * Keys are random, so putting each into the index as it comes would rewrite a page for every row.
 * Rows are instead appended to `claims` and kept in memory, and go into `owners` a slice at a time.
 */
export class OwnerIndex implements OwnerTable {
  readonly #names: Names;
  readonly #connection: Connection;
  readonly #statements;
  /** By the code of their keys' first character. */
  readonly #slices = new Map<number, OwnerSlice>();
  #sequence = 0;
  #rowsSinceSlice = 0;

  constructor(
    path: string,
    installationId: string,
    private readonly rowsPerSlice = ROWS_PER_SLICE,
  ) {
    // Commits are not synced: they survive the process, and a power cut loses only the last moments.
    const pragmas = ['synchronous = NORMAL', 'wal_autocheckpoint = 2000'];
    const connection = connect({ path, pragmas, migrations: OWNER_MIGRATIONS, installationId });
    this.#connection = connection;
    this.#names = new Names(connection.prepare(SELECT_NAMES).all([]) as { name: string }[]);
    this.#statements = {
      find: connection.prepare(
        `SELECT json_group_array(json_array(owners.key, destination, owner))
         FROM json_each(?) AS wanted CROSS JOIN owners ON owners.key = wanted.value`,
      ),
      name: connection.prepare(INSERT_NAME),
      append: connection.prepare('INSERT INTO claims VALUES (?, ?)'),
      index: connection.prepare(`INSERT OR IGNORE INTO owners SELECT ${ROW_OF_MEMBER} FROM json_each(?) ORDER BY 1`),
      filter: connection.prepare('INSERT OR REPLACE INTO filters VALUES (?, ?)'),
      trim: connection.prepare('DELETE FROM claims WHERE sequence < ?'),
    };
    this.#recover();
  }

  find(keys: readonly string[]): OwnerRow[] {
    const possible = keys.filter((key) => this.#sliceOf(key).mayHave(key));
    if (possible.length === 0) return [];
    const distinct = [...new Set(possible)];
    const indexed = JSON.parse(valueOf(this.#statements.find, [JSON.stringify(distinct)]) as string) as NumberedRow[];
    return indexed.concat(distinct.flatMap((key) => this.#sliceOf(key).recentRows(key))).map(withNames(this.#names));
  }

  add(rows: readonly OwnerRow[]): true {
    for (; this.#rowsSinceSlice >= this.rowsPerSlice; this.#rowsSinceSlice -= this.rowsPerSlice) this.#indexOldest();

    const names = this.#names;
    const members = rows.map((row) => memberOf(row[0], names.codeFor(row[1]), names.codeFor(row[2])));
    const unsaved = names.unsaved();
    for (const name of unsaved) this.#statements.name.run(name);
    names.markSaved(unsaved);

    this.#statements.append.run([++this.#sequence, objectOf(members.join(''))]);
    rows.forEach((row, index) => this.#sliceOf(row[0]).add(row[0], members[index] ?? '', this.#sequence));
    this.#rowsSinceSlice += rows.length;
    return true;
  }

  close(): void {
    while (this.#indexOldest());
    // libsql keeps the file open while any statement lives, and only leaving WAL mode gives up every lock.
    try {
      this.#connection.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE');
    } catch (error) {
      // A backup is reading the file. The log then stays, and is as good as the file.
      if (!isBusy(error)) throw error;
    }
    this.#connection.close();
  }

  #sliceOf(key: string): OwnerSlice {
    let slice = this.#slices.get(key.charCodeAt(0));
    if (!slice) this.#slices.set(key.charCodeAt(0), (slice = new OwnerSlice()));
    return slice;
  }

  /** Indexes the slice that has waited longest, and drops the claims that no other still needs. */
  #indexOldest(): boolean {
    const waiting = [...this.#slices].filter(([, { since }]) => since < Infinity);
    const [oldest, next] = waiting.sort(([, a], [, b]) => a.since - b.since);
    if (!oldest) return false;
    const [code, slice] = oldest;
    transaction(this.#connection, () => {
      this.#statements.index.run([slice.recentAsJson()]);
      this.#statements.filter.run([code, slice.filter]);
      this.#statements.trim.run([next?.[1].since ?? this.#sequence + 1]);
    });
    slice.markIndexed();
    return true;
  }

  /** Claims that are left show that the last run was cut short. */
  #recover(): void {
    const read = <Row>(sql: string) => this.#connection.prepare(sql).iterate([]) as Iterable<Row>;
    for (const { slice, bits } of read<{ slice: number; bits: ArrayBuffer }>('SELECT slice, bits FROM filters')) {
      this.#slices.set(slice, new OwnerSlice(Buffer.from(bits)));
    }
    for (const { sequence, rows } of read<{ sequence: number; rows: string }>(
      'SELECT * FROM claims ORDER BY sequence',
    )) {
      for (const [member, key = ''] of `,${rows.slice(1)}`.matchAll(/,"([^"]+)":\d+/g)) {
        this.#sliceOf(key).add(key, member, sequence);
      }
      this.#sequence = sequence;
    }
    // However short each run is, the claims that are left over must shrink.
    this.#indexOldest();
  }
}
