import { BACKWARDS, END, FORWARDS, START, type Direction, type RecordedEvent } from '@eventstore/db-client';
import type { EventStore, LogPosition, StoredEvent, StoredValue } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import { Connection } from './connection.js';
import { EsdbError } from './problems.js';
import { eventOf, positionIn, positionText, recordOf, sizeOf } from './records.js';

/** Below the server's default limit of 1 MiB. */
export const MAX_APPEND_BYTES = 1_000_000;
const PAGE = 2000;
/** Room in a page for a few records that are not ours. Where there are more, the pages grow. */
const SPARE = 8;

export interface EsdbOptions {
  /** The longest silence of the server during a call. */
  readonly timeoutMs?: number;
  /** What sets our streams apart from all others on the server. */
  readonly streamPrefix?: string;
}

/** A record of the server's whole log. Only one of ours is kept. */
interface Entry {
  readonly position: LogPosition;
  readonly ours: RecordedEvent | undefined;
}

export class EsdbEventStore implements EventStore {
  readonly #connection: Connection;
  readonly #prefix: string;
  /**
   * The client cannot have the server filter a read, so other records are passed over here. To do that only once, this
   * remembers a stretch that holds none of ours: from our last event, if there is one, up to and including `end`.
   */
  #gap: { readonly after: LogPosition | undefined; readonly end: LogPosition } | undefined;

  constructor(
    url: string,
    private readonly values: Pick<SealedStore, 'put'>,
    { timeoutMs = 10_000, streamPrefix = 'gatehouse-' }: EsdbOptions = {},
  ) {
    this.#connection = new Connection(url, timeoutMs);
    this.#prefix = streamPrefix;
  }

  async commit(stream: string, expected: number, events: readonly StoredEvent[], values: readonly StoredValue[]) {
    const records = events.map(recordOf);
    if (records.reduce((size, record) => size + sizeOf(record), 0) > MAX_APPEND_BYTES) {
      throw new EsdbError(`One append to EventStoreDB holds at most ${MAX_APPEND_BYTES} bytes. Make smaller changes`);
    }
    // A value that no event names does no harm, and an event without its value would.
    if (values.length > 0) await this.values.put(values);
    return this.#connection.append(this.#prefix + stream, expected, records);
  }

  async *readStream(stream: string, after: number, limit = Infinity): AsyncIterable<StoredEvent> {
    for (let [from, left] = [after, limit]; left > 0; left -= PAGE) {
      const page = await this.#connection.readStream(this.#prefix + stream, from, Math.min(left, PAGE));
      for (const record of page) yield eventOf(record, stream);
      const last = page[PAGE - 1];
      if (!last) return;
      from = Number(last.revision) + 1;
    }
  }

  async head(): Promise<LogPosition | undefined> {
    const gap = this.#gap;
    let [end, last]: (LogPosition | undefined)[] = [];
    for await (const { position, ours } of this.#walk(BACKWARDS, undefined, 1)) {
      end ??= position;
      if (!ours && position !== gap?.end) continue;
      last = ours ? position : gap?.after;
      break;
    }
    if (end !== undefined) this.#gap = { after: last, end };
    return last;
  }

  async readAll(after: LogPosition | undefined, limit: number) {
    const found: { position: LogPosition; event: StoredEvent }[] = [];
    let end = this.#gap && this.#gap.after === after ? this.#gap.end : after;
    for await (const { position, ours } of this.#walk(FORWARDS, end, limit)) {
      if (ours) found.push({ position, event: eventOf(ours, ours.streamId.slice(this.#prefix.length)) });
      if (found.length >= limit) return found.slice(0, limit);
      end = position;
    }
    if (end !== undefined) this.#gap = { after: found.at(-1)?.position ?? after, end };
    return found;
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  /** Every record beyond that position, or from the log's first or last. The caller hopes to need only `wanted`. */
  async *#walk(direction: Direction, beyond: LogPosition | undefined, wanted: number): AsyncIterable<Entry> {
    const edge = direction === FORWARDS ? START : END;
    for (let [from, pages] = [beyond, 0]; ; pages++) {
      const maxCount = SPARE + Math.min(pages === 0 ? wanted : SPARE * 4 ** pages, PAGE);
      const fromPosition = from === undefined ? edge : positionIn(from);
      const page = await this.#connection.readAll({ direction, fromPosition, maxCount }, (record) => ({
        position: positionText(record.position),
        ours: record.streamId.startsWith(this.#prefix) ? record : undefined,
      }));
      // Going forwards, the server begins with the record at the position itself.
      yield* page.filter(({ position }) => position !== from);
      if (page.length < maxCount) return;
      from = page.at(-1)?.position;
    }
  }
}
