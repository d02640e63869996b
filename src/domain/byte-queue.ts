import { Buffer } from 'node:buffer';
import { mapEach, SLICE, type Sliced } from './sliced.js';

const SMALL_CHUNK = 4096;
const MAX_SMALL_CHUNKS = 64;

/** Bytes held as the chunks they came in. Runs of small chunks are joined, so a trickle costs no more than a flood. */
export class ByteQueue {
  length = 0;
  #chunks: Buffer[] = [];
  #smallRun = 0;

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.length += chunk.length;
    this.#chunks.push(chunk);
    this.#smallRun = chunk.length < SMALL_CHUNK ? this.#smallRun + 1 : 0;
    if (this.#smallRun < MAX_SMALL_CHUNKS) return;
    const run = Buffer.concat(this.#chunks.splice(-MAX_SMALL_CHUNKS));
    this.#chunks.push(run);
    this.#smallRun = run.length < SMALL_CHUNK ? 1 : 0;
  }

  /** Empties the queue. */
  take(): Buffer[] {
    const chunks = this.#chunks;
    this.#chunks = [];
    this.length = this.#smallRun = 0;
    return chunks;
  }
}

export function sizeOf(chunks: readonly Buffer[]): number {
  let size = 0;
  for (const { length } of chunks) size += length;
  return size;
}

/** `Buffer.concat` for a body that may be large. Most of its time goes on the first touch of new memory. */
export function* wholeOf(chunks: readonly Buffer[]): Sliced<Buffer> {
  const whole = Buffer.allocUnsafe(sizeOf(chunks));
  let [at, restAt] = [0, SLICE];
  for (const chunk of chunks) {
    if (at > restAt) {
      restAt = at + SLICE;
      yield;
    }
    at += chunk.copy(whole, at);
  }
  return whole;
}

export function* utf8Of(pieces: Iterable<string>): Sliced<Buffer> {
  return yield* wholeOf(yield* mapEach(pieces, (piece) => Buffer.from(piece)));
}
