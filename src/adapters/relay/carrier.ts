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
  #missedBeats = 0;
  #backlog = 0;
  #costOfTurn = 0;

  constructor(private readonly socket: WebSocket) {
    super();
    this.pause().on('data', (bytes: Buffer) => {
      this.#backlog -= bytes.length + MESSAGE_COST;
      this.#pace();
    });
    socket
      .on('message', (bytes: Buffer) => this.#receive(bytes))
      .on('ping', (bytes) => {
        // A peer that asks and never reads must not pile answers up here.
        if (socket.bufferedAmount === 0) socket.pong(bytes);
        this.#hear(0);
      })
      .on('pong', () => this.#hear(0))
      .on('error', (error) => this.destroy(error))
      .on('close', () => this.destroy(new Error('the connection closed')));
  }

  override _read(): void {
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
      this.push(bytes);
    }
    this.#hear(bytes.length);
  }

  #hear(size: number): void {
    if (this.#costOfTurn === 0) {
      [this.heardAt, this.#missedBeats] = [Date.now(), 0];
      setImmediate(() => {
        this.#costOfTurn = 0;
        this.#pace();
      });
    }
    this.#costOfTurn += size + MESSAGE_COST;
    this.#pace();
  }

  #pace(): void {
    const isFull = this.#backlog > MAX_BACKLOG || this.#costOfTurn > MAX_COST_OF_TURN;
    if (isFull === this.socket.isPaused) return;
    if (isFull) this.socket.pause();
    else this.socket.resume();
  }

  #beat(): void {
    if (++this.#missedBeats > MAX_MISSED_BEATS) this.destroy(new Error('the other end fell silent'));
    else this.socket.ping();
  }
}
