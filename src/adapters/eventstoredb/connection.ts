import {
  ErrorType,
  NO_STREAM,
  type AllStreamRecordedEvent,
  type EventData,
  type ReadAllOptions,
  type RecordedEvent,
  type StreamingRead,
} from '@eventstore/db-client';
import { readAddress } from './address.js';
import { Client } from './client.js';
import { EsdbError, explained, reconnectsAfter, TOO_LATE, typeOf } from './problems.js';

/** A follower may lag, and what is read here feeds decisions. */
const ON_LEADER = { requiresLeader: true };

const closed = () => new EsdbError('The connection to EventStoreDB is closed');

interface Watch {
  /** Restarts the timer. */
  readonly heard: () => void;
  /** Says that nobody waits any longer. */
  readonly signal: AbortSignal;
}

type Call<A> = (watch: Watch) => Promise<A>;

/** Calls to the server, each of which ends: with an answer, or with an error that is safe to show. */
export class Connection {
  readonly #client: Client;
  readonly #waiting = new Set<(reason: Error) => void>();
  #isClosed = false;

  constructor(
    url: string,
    private readonly timeoutMs: number,
  ) {
    this.#client = new Client(readAddress(url));
  }

  /** Safe to send twice: the server knows a repeat by its event ids and expected revision, and answers as before. */
  append(stream: string, expected: number, events: EventData[]): Promise<'committed' | 'conflict'> {
    const expectedRevision = expected === 0 ? NO_STREAM : BigInt(expected - 1);
    return this.#call(() =>
      this.#client
        .appendToStream(stream, events, { ...ON_LEADER, expectedRevision, deadline: this.timeoutMs })
        .then(() => 'committed', on(ErrorType.WRONG_EXPECTED_VERSION, 'conflict')),
    );
  }

  readStream(stream: string, from: number, maxCount: number): Promise<RecordedEvent[]> {
    const open = () => this.#client.readStream(stream, { ...ON_LEADER, fromRevision: BigInt(from), maxCount });
    return this.#call((watch) =>
      collect(open(), (record) => record, watch).catch(on<never[]>(ErrorType.STREAM_NOT_FOUND, [])),
    );
  }

  /** Only what `keep` makes of a record stays in memory, since other applications' events can be of any size. */
  readAll<A>(options: ReadAllOptions, keep: (record: AllStreamRecordedEvent) => A): Promise<A[]> {
    return this.#call((watch) => collect(this.#client.readAll({ ...ON_LEADER, ...options }), keep, watch));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // A read that the client cancels ends as if it were complete, so it must have failed by then.
    for (const giveUp of this.#waiting) giveUp(closed());
    await this.#client.close();
  }

  async #call<A>(call: Call<A>): Promise<A> {
    try {
      return await this.#timed(call).catch((error: unknown) => {
        if (reconnectsAfter(error)) return this.#timed(call);
        throw error;
      });
    } catch (error) {
      throw explained(error);
    }
  }

  /** The client's deadline covers neither reads nor the search for a leader. */
  async #timed<A>(call: Call<A>): Promise<A> {
    if (this.#isClosed) throw closed();
    const abandoned = new AbortController();
    let giveUp: (reason: Error) => void = () => undefined;
    const givenUp = new Promise<never>((_, reject) => (giveUp = reject));
    const timer = setTimeout(() => giveUp(new EsdbError(`EventStoreDB ${TOO_LATE}`)), this.timeoutMs);
    this.#waiting.add(giveUp);
    try {
      return await Promise.race([givenUp, call({ heard: () => timer.refresh(), signal: abandoned.signal })]);
    } catch (error) {
      abandoned.abort();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(giveUp);
    }
  }
}

/** Turns one type of error into an answer. */
const on =
  <const A>(type: ErrorType, answer: A) =>
  (error: unknown): A => {
    if (typeOf(error) === type) return answer;
    throw error;
  };

function collect<Recorded, A>(
  read: StreamingRead<{ event?: Recorded }>,
  keep: (record: Recorded) => A,
  { heard, signal }: Watch,
): Promise<A[]> {
  const kept: A[] = [];
  signal.addEventListener('abort', () => void read.cancel().catch(() => undefined));
  return new Promise((resolve, reject) => {
    read.on('error', reject).on('end', () => resolve(kept));
    read.on('data', ({ event }) => {
      heard();
      if (event) kept.push(keep(event));
    });
  });
}
