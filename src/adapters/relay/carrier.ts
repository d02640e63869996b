import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { LINK_WINDOW_BYTES } from '../../domain/relay/link.js';

/** Well within the minute of silence after which nginx and most load balancers hang up. */
export const HEARTBEAT_MS = 5000;
const MAX_MISSED_BEATS = 3;

const MAX_MESSAGE_BYTES = 256 * 1024;
/** What a message costs to hold and to handle, beyond its bytes. */
const MESSAGE_COST = 512;
/** More than a peer that keeps to the link's window can have waiting, so two honest ends never wait for each other. */
const MAX_BACKLOG = 2 * LINK_WINDOW_BYTES;
/** After this much, the rest of the process gets a turn. */
const MAX_COST_OF_TURN = 1024 * 1024;
/** Or after this long, since a message full of tiny frames takes a hundred times what its size says. */
const TURN_MS = 8;

/** The link's share of one turn of the event loop. */
interface Turn {
  cost: number;
  readonly endsAt: number;
  hasAnswered: boolean;
}

/** For the WebSocket at either end. */
export const SOCKET_OPTIONS = {
  maxPayload: MAX_MESSAGE_BYTES,
  maxFragments: 64,
  perMessageDeflate: false,
  autoPong: false,
};

/** The bytes of a link, over its WebSocket. It ends in an error if the other end falls silent or goes away. */
export class Carrier extends Duplex {
  /** In milliseconds since 1970. */
  heardAt = Date.now();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  readonly #waiting: Buffer[] = [];
  #missedBeats = 0;
  #backlog = 0;
  #isWanted = false;
  #turn: Turn | undefined;

  constructor(private readonly socket: WebSocket) {
    super();
    this.pause();
    socket
      .on('message', (bytes: Buffer) => this.#receive(bytes))
      .on('ping', (bytes) => {
        const turn = this.#thisTurn();
        // A peer that asks and never reads must not pile answers up here, and one that floods gets one answer.
        if (socket.bufferedAmount === 0 && !turn.hasAnswered) socket.pong(bytes);
        turn.hasAnswered = true;
        this.#hear(0);
      })
      .on('pong', () => this.#hear(0))
      .on('error', (error) => this.destroy(error))
      .on('close', () => this.destroy(new Error('the connection closed')));
  }

  override _read(): void {
    this.#isWanted = true;
    this.#pace();
  }

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    let from = 0;
    for (; bytes.length - from > MAX_MESSAGE_BYTES; from += MAX_MESSAGE_BYTES) {
      this.socket.send(bytes.subarray(from, from + MAX_MESSAGE_BYTES));
    }
    this.socket.send(bytes.subarray(from), done);
  }

  override _final(done: () => void): void {
    this.socket.close();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearInterval(this.#heartbeat);
    this.socket.terminate();
    done(error);
  }

  #receive(bytes: Buffer): void {
    if (bytes.length > 0) {
      this.#backlog += bytes.length + MESSAGE_COST;
      this.#waiting.push(bytes);
    }
    this.#hear(bytes.length);
  }

  #hear(size: number): void {
    const turn = this.#thisTurn();
    if (turn.cost === 0) [this.heardAt, this.#missedBeats] = [Date.now(), 0];
    turn.cost += size + MESSAGE_COST;
    this.#pace();
  }

  #thisTurn(): Turn {
    if (this.#turn) return this.#turn;
    setImmediate(() => {
      this.#turn = undefined;
      this.#pace();
    });
    return (this.#turn = { cost: 0, endsAt: performance.now() + TURN_MS, hasAnswered: false });
  }

  #pace(): void {
    const isLate = () => this.#turn !== undefined && performance.now() > this.#turn.endsAt;
    for (let bytes; this.#isWanted && !isLate() && (bytes = this.#waiting.shift());) {
      this.#thisTurn();
      this.#backlog -= bytes.length + MESSAGE_COST;
      // The reader may ask for more before `push` returns.
      this.#isWanted = false;
      if (this.push(bytes)) this.#isWanted = true;
    }
    const isFull = this.#backlog > MAX_BACKLOG || (this.#turn?.cost ?? 0) > MAX_COST_OF_TURN || isLate();
    if (isFull === this.socket.isPaused) return;
    if (isFull) this.socket.pause();
    else this.socket.resume();
  }

  #beat(): void {
    if (++this.#missedBeats > MAX_MISSED_BEATS) this.destroy(new Error('the other end fell silent'));
    else this.socket.ping();
  }
}
