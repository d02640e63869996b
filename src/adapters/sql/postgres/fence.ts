import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { LOCK_SPACE, LOCKS } from './connection.js';
import type { PostgresCoordinator } from './postgres-coordinator.js';

interface Finding {
  readonly writer: string;
  readonly lost: readonly number[];
}

/**
 * Refuses the writes of a process that has lost its locks. While its connection is down an offline command can run, and
 * if that rotated the keys then whatever this process wrote afterwards could never be verified. So each such command signs
 * its writes, and a process goes on only while the signature is its own or the one that it found.
 */
export class Fence {
  readonly #signature: string;

  constructor(
    private readonly found: string,
    private readonly coordinator: PostgresCoordinator,
    signs: boolean,
  ) {
    this.#signature = signs ? randomUUID() : found;
  }

  /**
   * Begins a transaction that writes. Sequence values commit out of order, so a reader that follows the log could pass
   * one that was still to come. Writers therefore take turns.
   */
  async begin(client: pg.ClientBase): Promise<'begun' | 'crossed' | 'turn lost'> {
    const results: unknown = await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${LOCKS.append});
      SELECT writer, ${this.coordinator.lostTurns} AS lost FROM format`);
    const [finding] = (results as pg.QueryResult<Finding>[]).at(-1)?.rows ?? [];
    if (!finding || !this.#isKnown(finding.writer)) return 'crossed';
    if (finding.writer !== this.#signature) await client.query('UPDATE format SET writer = $1', [this.#signature]);
    return this.coordinator.isAnyUnderWay(finding.lost) ? 'turn lost' : 'begun';
  }

  async isCrossed(client: pg.ClientBase): Promise<boolean> {
    const { rows } = await client.query<Pick<Finding, 'writer'>>('SELECT writer FROM format');
    return rows.some(({ writer }) => !this.#isKnown(writer));
  }

  #isKnown(writer: string): boolean {
    return writer === this.found || writer === this.#signature;
  }
}
