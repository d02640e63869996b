import { randomInt } from 'node:crypto';
import type pg from 'pg';
import type { Coordinator, TurnName } from '../../../application/ports/coordinator.js';
import { LOCK_SPACE, LOCKS } from './connection.js';

/** A node that does not speak for this long, though its machine may be well, loses its turn. */
const STALL_MS = 10_000;
/** Each turn also locks a key of its own here, by which another connection can tell whether it still lasts. */
const WITNESS_SPACE = LOCK_SPACE + 1;

/** No lease could be renewed while the server was down, so each has its full time again after a restart. */
const HAS_LAPSED = 'greatest(leases.renewed_at, pg_postmaster_start_time()) + leases.lasts < now()';
const TAKE = `INSERT INTO leases VALUES ($1, $2, now(), $3 * interval '1 millisecond') ON CONFLICT (name)
  DO UPDATE SET holder = $2, renewed_at = now(), lasts = excluded.lasts WHERE leases.holder = $2 OR ${HAS_LAPSED}`;
const RELEASE = `DELETE FROM leases WHERE name IN (SELECT name FROM leases WHERE ${HAS_LAPSED} FOR UPDATE SKIP LOCKED)
  OR (name = $1 AND holder = $2)`;
const HOLDERS = `SELECT holder FROM leases WHERE starts_with(name, $1) AND NOT ${HAS_LAPSED}`;

/** Turns are advisory locks, which are given in order and go at once with a killed process. Leases are rows. */
export class PostgresCoordinator implements Coordinator {
  readonly #witnesses = new Set<number>();

  /** The pool must be its own, so that no lease lapses for want of a connection. */
  constructor(private readonly pool: pg.Pool) {}

  async inTurn<A>(name: TurnName, work: () => Promise<A>): Promise<A> {
    const [client, witness] = [await this.pool.connect(), randomInt(2 ** 31)];
    try {
      await client.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${STALL_MS};
        SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${LOCKS[name]}), pg_advisory_xact_lock(${WITNESS_SPACE}, ${witness})`);
    } catch (error) {
      client.release(true);
      throw error;
    }
    const speaker = setInterval(() => void client.query('SELECT').catch(() => undefined), STALL_MS / 5);
    this.#witnesses.add(witness);
    try {
      return await work();
    } finally {
      this.#witnesses.delete(witness);
      clearInterval(speaker);
      // Not waited for, so that the caller sees what its turn left before the next one can change it.
      client.query('ROLLBACK').then(
        () => client.release(),
        () => client.release(true),
      );
    }
  }

  /** An expression for the turns that this process believes it has, and has lost. */
  get lostTurns(): string {
    return `ARRAY(SELECT key FROM unnest('{${[...this.#witnesses].join()}}'::int[]) AS key
      WHERE pg_try_advisory_xact_lock_shared(${WITNESS_SPACE}, key))`;
  }

  /** Of what `lostTurns` gave. One that has simply ended since does not count. */
  isAnyUnderWay(turns: readonly number[]): boolean {
    return turns.some((witness) => this.#witnesses.has(witness));
  }

  async take(lease: string, holder: string, lastsMs: number): Promise<boolean> {
    return (await this.pool.query(TAKE, [lease, holder, lastsMs])).rowCount === 1;
  }

  /** It also clears away what nodes that died have left. */
  async release(lease: string, holder: string): Promise<void> {
    await this.pool.query(RELEASE, [lease, holder]);
  }

  async holders(prefix: string): Promise<string[]> {
    return (await this.pool.query<{ holder: string }>(HOLDERS, [prefix])).rows.map(({ holder }) => holder);
  }
}
