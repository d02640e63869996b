import type { ClientHttp2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import { TUNNEL_WINDOW_BYTES } from '../../domain/relay/link.js';

const broken = () => new Error('the connection through the relay broke off');

/** A whole HTTP/2 frame is this share of the largest message, so large bodies are not copied. */
const MIN_SHARE_OF_MESSAGE = 1 / 16;

/** Node hands out slices of the link's messages. A small one that waits for its reader would keep all of its message. */
function detached(bytes: Buffer): Buffer {
  if (bytes.length >= bytes.buffer.byteLength * MIN_SHARE_OF_MESSAGE) return bytes;
  // Not from Buffer's pool, whose slabs would be kept in the same way.
  return Buffer.allocUnsafeSlow(bytes.length).fill(bytes);
}

/**
 * A tunnel as a socket. Node's own stream can report a reset as an ordinary end, which would pass a broken reply off as
 * whole, so here anything but the agent's hanging up is an error.
 */
export class TunnelStream extends Duplex {
  isRetired = false;
  /** Nothing is read before then: undici would dial again without end if the other side spoke or hung up first. */
  #hasAsked = false;

  constructor(
    private readonly stream: ClientHttp2Stream,
    readonly certificateExpiresAt: number | undefined,
    private readonly hangUp: () => void,
  ) {
    // HTTP/2 carries 16 KiB at a time, and a large body costs far less to pass on in larger pieces.
    super({ highWaterMark: TUNNEL_WINDOW_BYTES / 2 });
    let hasEnded = false;
    // Whoever is given it may be a turn late in listening.
    this.on('error', () => undefined);
    // Most of what waits does so in Node's stream, before any event tells of it.
    const push = stream.push.bind(stream);
    stream.push = (bytes: Buffer | null) => push(bytes && detached(bytes));
    stream
      .pause()
      .on('data', (bytes: Buffer) => this.destroyed || this.push(bytes) || stream.pause())
      .on('end', () => {
        hasEnded = this.#hasAsked && !stream.closed && !stream.destroyed;
        if (hasEnded) this.push(null);
        else this.destroy(broken());
      })
      .on('close', () => hasEnded || this.destroy(broken()));
  }

  retire(): void {
    this.isRetired = true;
    this.emit('retire');
  }

  override _read(): void {
    if (this.#hasAsked) this.stream.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    if (!this.#hasAsked) this.stream.resume();
    this.#hasAsked = true;
    this.stream.cork();
    chunks.forEach(({ chunk }, index) =>
      this.stream.write(chunk, index === chunks.length - 1 ? (error) => done(error ? broken() : undefined) : undefined),
    );
    this.stream.uncork();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.hangUp();
    done(error);
  }
}
