import type pg from 'pg';
import { pages } from '../database.js';
import type { OwnerRow, OwnerTable } from '../owners/owner-table.js';
import { sqlStateOf } from './connection.js';

const UNIQUE_VIOLATION = '23505';

const FIND = 'SELECT key, destination, owner FROM owners WHERE key = ANY ($1)';
/** In the order of their keys, so that two writers cannot each wait for the other. */
const ADD = 'INSERT INTO owners SELECT * FROM unnest($1::text[], $2::text[], $3::text[]) ORDER BY 1, 2';
const PAGE = `SELECT key, destination, owner FROM owners WHERE (key, destination) > ($1, $2)
  ORDER BY key, destination LIMIT 10000`;

export class PostgresOwnerTable implements OwnerTable {
  constructor(private readonly pool: pg.Pool) {}

  find(keys: readonly string[]): Promise<readonly OwnerRow[]> {
    return this.#rows(FIND, [keys]);
  }

  async add(rows: readonly OwnerRow[]): Promise<boolean> {
    try {
      await this.pool.query({
        name: 'add owners',
        text: ADD,
        values: [0, 1, 2].map((column) => rows.map((row) => row[column])),
      });
      return true;
    } catch (error) {
      if (sqlStateOf(error) === UNIQUE_VIOLATION) return false;
      throw error;
    }
  }

  all(): AsyncIterable<readonly OwnerRow[]> {
    return pages<OwnerRow>((last) => this.#rows(PAGE, [last?.[0] ?? '', last?.[1] ?? '']));
  }

  close(): void {
    // The pool is its backend's.
  }

  async #rows(text: string, values: unknown[]): Promise<OwnerRow[]> {
    return (await this.pool.query<[...OwnerRow]>({ text, values, rowMode: 'array' })).rows;
  }
}
