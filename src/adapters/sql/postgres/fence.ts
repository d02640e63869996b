import { randomUUID } from 'node:crypto';
import type pg from 'pg';

const SIGN = 'UPDATE format SET writer = $1 WHERE writer IN ($1, $2)';
const CHECK = 'SELECT FROM format WHERE writer NOT IN ($1, $2)';

/**
 * Shows whether another process has written since this one opened the database. One can, while this one's connection
 * and its lock are down, and if it rotated the keys then whatever this one wrote afterwards could never be verified.
 */
export class Fence {
  readonly #writers: [ours: string, before: string];

  constructor(lastWriter: string) {
    this.#writers = [randomUUID(), lastWriter];
  }

  /** In each transaction that writes. */
  async passes(client: pg.ClientBase): Promise<boolean> {
    return (await client.query(SIGN, this.#writers)).rowCount === 1;
  }

  async isCrossed(client: pg.ClientBase): Promise<boolean> {
    return (await client.query(CHECK, this.#writers)).rowCount === 1;
  }
}
