import { sql } from 'kysely';
import type { EventStore, StoredEvent, StoredValue } from '../../application/ports/event-store.js';
import { inBatches, statement, template, type Database } from './database.js';
import type { LogTables } from './log-tables.js';

const PAGE = 2000;
const FIELDS = ['id', 'stream', 'revision', 'text', 'hash', 'mac', 'key_id as keyId'] as const;
const COLUMNS = ['stream', 'revision', 'id', 'text', 'hash', 'mac', 'key_id'] as const;

export class SqlEventStore implements EventStore {
  readonly #begin;
  readonly #append;
  readonly #addEvent;
  readonly #addValue;

  constructor(private readonly database: Database<LogTables>) {
    const { builder } = database;
    const insert = builder.insertInto('events').columns(COLUMNS);
    const row = sql`select ${sql.join(COLUMNS)}`;
    const isAtEnd = sql`(select coalesce(max(revision), 0) from events where stream = ${'stream'}) = ${'expected'}`;
    // This says the same for a new stream, at half the cost.
    this.#begin = template(
      insert.expression(sql`values (${sql.join(COLUMNS)})`).onConflict((conflict) => conflict.doNothing()),
      true,
    );
    this.#append = template(insert.expression(sql`${row} where ${isAtEnd}`), true);
    this.#addEvent = template(insert.expression(row));
    this.#addValue = template(
      builder.insertInto('sealed_values').values({ id: '', owner: '', bytes: new Uint8Array() }),
    );
  }

  async commit(stream: string, expected: number, events: readonly StoredEvent[], values: readonly StoredValue[]) {
    const statements = events.map(({ revision, id, text, hash, mac, keyId }, index) =>
      index === 0 && expected > 0
        ? this.#append(stream, revision, id, text, hash, mac, keyId, stream, expected)
        : (index === 0 ? this.#begin : this.#addEvent)(stream, revision, id, text, hash, mac, keyId),
    );
    for (const { id, owner, bytes } of values) statements.push(this.#addValue(id, owner, bytes));
    return (await this.database.write(statements)) === 'written' ? 'committed' : 'conflict';
  }

  async load(events: readonly StoredEvent[]): Promise<void> {
    const rows = events.map(({ keyId, ...event }) => ({ ...event, key_id: keyId }));
    const insert = this.database.builder.insertInto('events');
    await this.database.write(inBatches(rows).map((batch) => statement(insert.values(batch))));
  }

  async *readStream(stream: string, after: number, limit = Infinity): AsyncIterable<StoredEvent> {
    const inStream = this.database.builder.selectFrom('events').select(FIELDS).where('stream', '=', stream);
    for (let [from, left] = [after, limit]; left > 0; left -= PAGE) {
      const page = await this.database.read(
        inStream.where('revision', '>', from).orderBy('revision').limit(Math.min(left, PAGE)),
      );
      yield* page;
      const last = page[PAGE - 1];
      if (!last) return;
      from = last.revision;
    }
  }

  async head() {
    const [last] = await this.database.read(
      this.database.builder.selectFrom('events').select('position').orderBy('position', 'desc').limit(1),
    );
    return last && String(last.position);
  }

  async readAll(after: string | undefined, limit: number) {
    const rows = await this.database.read(
      this.database.builder
        .selectFrom('events')
        .select(['position', ...FIELDS])
        .where('position', '>', Number(after ?? 0))
        .orderBy('position')
        .limit(limit),
    );
    return rows.map(({ position, id, stream, revision, text, hash, mac, keyId }) => ({
      position: String(position),
      event: { id, stream, revision, text, hash, mac, keyId },
    }));
  }
}
