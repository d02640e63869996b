import { connect, transaction, valueOf, type Connection } from './connection.js';
import { INSERT_NAME, Names, NAMES_TABLE, SELECT_NAMES } from './names.js';

/** An id's key, with the numbers of its destination and its owner. */
export type OwnerRow = readonly [key: string, destination: number, owner: number];

const MIGRATIONS = [
  `${NAMES_TABLE}
   CREATE TABLE owners (
     key TEXT NOT NULL, destination INTEGER NOT NULL, owner INTEGER NOT NULL, PRIMARY KEY (key, destination)
   ) WITHOUT ROWID;
   CREATE TABLE claims (sequence INTEGER PRIMARY KEY, rows TEXT NOT NULL);`,
];

/** A slice is indexed once for every so many new rows, which bounds both the rows in memory and each pause. */
const ROWS_PER_SLICE = 2048;

const INDEX_ROWS = 'INSERT OR IGNORE INTO owners SELECT value ->> 0, value ->> 1, value ->> 2';

/**
 * The file of task owners. Keys are random, so putting each into the index as it comes would rewrite a page for every
 * row. Rows are instead appended to `claims` and kept in memory, and go into `owners` in slices that share a first
 * character, and therefore share pages.
 */
export class OwnerIndex {
  readonly names: Names;
  readonly #connection: Connection;
  readonly #statements;
  /** Rows not yet indexed, by the first character of their key. The slice that has waited longest comes first. */
  readonly #slices = new Map<number, { readonly since: number; readonly rows: Map<string, OwnerRow[]> }>();
  #sequence = 0;
  #rowsSinceSlice = 0;

  constructor(
    path: string,
    installationId: string,
    private readonly rowsPerSlice = ROWS_PER_SLICE,
  ) {
    // Commits are not synced: they survive the process, and a power cut loses only the last moments.
    const pragmas = ['synchronous = NORMAL', 'locking_mode = EXCLUSIVE', 'cache_size = -65536'];
    const connection = connect({ path, pragmas, migrations: MIGRATIONS, installationId });
    this.#connection = connection;
    this.names = new Names(connection.prepare(SELECT_NAMES).all([]) as { name: string }[]);
    this.#statements = {
      find: connection.prepare(
        `SELECT json_group_array(json_array(owners.key, destination, owner))
         FROM json_each(?) AS wanted CROSS JOIN owners ON owners.key = wanted.value`,
      ),
      name: connection.prepare(INSERT_NAME),
      append: connection.prepare('INSERT INTO claims VALUES (?, ?)'),
      index: connection.prepare(`${INDEX_ROWS} FROM json_each(?)`),
      trim: connection.prepare('DELETE FROM claims WHERE sequence < ?'),
    };
    this.#indexAll();
  }

  /** Every row of these keys. */
  find(keys: readonly string[]): OwnerRow[] {
    const rows = JSON.parse(valueOf(this.#statements.find, [JSON.stringify(keys)]) as string) as OwnerRow[];
    for (const key of keys) {
      const recent = this.#slices.get(key.charCodeAt(0))?.rows.get(key);
      if (recent) rows.push(...recent);
    }
    return rows;
  }

  add(rows: readonly OwnerRow[]): void {
    const names = this.names.unsaved();
    for (const name of names) this.#statements.name.run(name);
    this.names.markSaved(names);
    this.#statements.append.run([++this.#sequence, JSON.stringify(rows)]);

    for (const row of rows) {
      const [key] = row;
      let slice = this.#slices.get(key.charCodeAt(0));
      if (!slice) this.#slices.set(key.charCodeAt(0), (slice = { since: this.#sequence, rows: new Map() }));
      slice.rows.set(key, [...(slice.rows.get(key) ?? []), row]);
    }
    this.#rowsSinceSlice += rows.length;
  }

  indexIfDue(): void {
    while (this.#rowsSinceSlice >= this.rowsPerSlice) {
      const [oldest, next] = this.#slices;
      if (oldest) {
        transaction(this.#connection, () => {
          this.#statements.index.run([JSON.stringify([...oldest[1].rows.values()].flat())]);
          this.#statements.trim.run([next?.[1].since ?? this.#sequence + 1]);
        });
        this.#slices.delete(oldest[0]);
      }
      this.#rowsSinceSlice -= this.rowsPerSlice;
    }
  }

  close(): void {
    this.#indexAll();
    // libsql keeps the file open while any statement lives, and only leaving WAL mode gives up every lock.
    this.#connection.exec('PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = DELETE');
    this.#connection.close();
  }

  #indexAll(): void {
    transaction(this.#connection, () => {
      this.#connection.exec(`${INDEX_ROWS} FROM claims, json_each(claims.rows) ORDER BY 1; DELETE FROM claims`);
    });
  }
}
