import { sql } from 'kysely';
import type { EventStore, StoredEvent, StoredValue } from '../../application/ports/event-store.js';
import { inBatches, statement, type Database } from './database.js';
import type { LogTables } from './log-tables.js';

const PAGE = 2000;
const FIELDS = ['id', 'stream', 'revision', 'text', 'hash', 'mac', 'key_id as keyId'] as const;

export class SqlEventStore implements EventStore {
  constructor(private readonly database: Database<LogTables>) {}

  async commit(stream: string, expected: number, events: readonly StoredEvent[], values: readonly StoredValue[]) {
    const { builder } = this.database;
    const appends = events.map(({ id, revision, text, hash, mac, keyId }, index) =>
      builder
        .insertInto('events')
        .columns(['stream', 'revision', 'id', 'text', 'hash', 'mac', 'key_id'])
        .expression(
          sql`select ${sql.join([stream, revision, id, text, hash, mac, keyId])}
              where (select coalesce(max(revision), 0) from events where stream = ${stream}) = ${expected + index}`,
        ),
    );
    const outcome = await this.database.write([
      ...appends.map((append) => statement(append, true)),
      ...values.map((value) => statement(builder.insertInto('sealed_values').values(value))),
    ]);
    return outcome === 'written' ? 'committed' : 'conflict';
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
