import type { IncomingMessage } from 'node:http';
import { connect, type ClientHttp2Session, type ClientHttp2Stream, type Settings } from 'node:http2';
import { WebSocketServer } from 'ws';
import type { NoTunnel } from '../../application/ports/relay-links.js';
import * as link from '../../domain/relay/link.js';
import { Carrier, SOCKET_OPTIONS } from './carrier.js';
import { readAnswer } from './tunnel-answer.js';
import { TunnelStream } from './tunnel-stream.js';

/** The client's HTTP/2 library takes more than 33 resets a second for an attack, and would end the whole link. */
const MAX_RESETS_A_SECOND = 25;

/** More than a scheme, the longest name in the DNS and a port, so no client can dial it. */
const MAX_ORIGIN_LENGTH = 300;

const handshakes = new WebSocketServer({
  ...SOCKET_OPTIONS,
  noServer: true,
  clientTracking: false,
  handleProtocols: () => link.LINK_PROTOCOL,
});

/** The gateway's end of one client's link. */
export class Link {
  readonly #session: ClientHttp2Session;
  /** Each stream, with its tunnel once that is open. */
  readonly #streams = new Map<ClientHttp2Stream, TunnelStream | undefined>();
  /** Streams that we have hung up on and the client has yet to close, with when that was. */
  readonly #lingering = new Map<ClientHttp2Stream, number>();
  #capacity = Infinity;
  #isRetired = false;

  /** Answers the handshake before it returns. `onEnd` is told why the link ended. */
  static accept(request: IncomingMessage, onEnd: (cause: string) => void): Link | undefined {
    let accepted: Link | undefined;
    // The HTTP server has no `upgrade` listener, which would take every request with that header, such as a Java
    // client's offer of h2c on a call. So it still reads from this socket, and must be made to stop.
    request.socket.removeAllListeners('data');
    handshakes.handleUpgrade(request, request.socket, Buffer.alloc(0), (socket) => {
      accepted = new Link(new Carrier(socket), onEnd);
    });
    return accepted;
  }

  private constructor(
    private readonly carrier: Carrier,
    onEnd: (cause: string) => void,
  ) {
    const sweeper = setInterval(() => this.#resetLingering(), 1000).unref();
    this.#session = connect('http://relay', {
      createConnection: () => carrier,
      maxSessionMemory: link.LINK_MEMORY_MB,
      settings: { enablePush: false, initialWindowSize: link.TUNNEL_WINDOW_BYTES },
    })
      .on(
        'connect',
        (session: ClientHttp2Session) => session.destroyed || session.setLocalWindowSize(link.LINK_WINDOW_BYTES),
      )
      .on('remoteSettings', ({ maxConcurrentStreams = Infinity }: Settings) => (this.#capacity = maxConcurrentStreams))
      .once('goaway', () => this.#retire())
      .on('error', (error: Error) => carrier.destroy(error))
      .on('close', () => carrier.destroy());
    carrier.on('close', () => {
      clearInterval(sweeper);
      this.#session.destroy();
      onEnd(carrier.errored?.message ?? 'the client stopped');
    });
  }

  get heardAt(): number {
    return this.carrier.heardAt;
  }

  get takesTunnels(): boolean {
    return !this.#isRetired && !this.carrier.destroyed && !this.#session.closed && !this.#session.destroyed;
  }

  get load(): number {
    return this.#streams.size;
  }

  get isFull(): boolean {
    return this.load >= this.#capacity;
  }

  /** Resolves to undefined if the client gave no answer because it is leaving or gone. */
  open(origin: string, timeoutMs: number): Promise<TunnelStream | NoTunnel | undefined> {
    // HTTP/2 ends the whole link over headers that are too long, or too many authorities that it finds malformed.
    if (origin.length > MAX_ORIGIN_LENGTH) return Promise.resolve({ cause: 'RelayRefusedOrigin' });
    const headers = { ':method': 'CONNECT', ':authority': 'agent', [link.TUNNEL_HEADERS.origin]: origin };
    const stream = this.#session.request(headers);
    this.#streams.set(stream, undefined);
    return new Promise((resolve) => {
      const giveUp = (why: NoTunnel) => {
        stream.removeAllListeners('response');
        this.#hangUp(stream);
        resolve(why);
      };
      const timer = setTimeout(() => giveUp({ cause: 'TimedOut' }), timeoutMs);
      stream.once('response', (answer) => {
        clearTimeout(timer);
        const read = readAnswer(answer);
        if ('cause' in read) return giveUp(read);
        if (stream.destroyed) return;
        const tunnel = new TunnelStream(stream, read.certificateExpiresAt, () => this.#hangUp(stream));
        tunnel.isRetired = this.#isRetired;
        this.#streams.set(stream, tunnel);
        resolve(tunnel);
      });
      stream.on('error', ({ code }: NodeJS.ErrnoException) => {
        if (code === 'ERR_HTTP2_OUT_OF_STREAMS') this.end('it has used all its stream ids');
      });
      stream.on('close', () => {
        clearTimeout(timer);
        this.#streams.delete(stream);
        this.#lingering.delete(stream);
        resolve(undefined);
      });
    });
  }

  announce(nodes: readonly string[]): void {
    if (!this.takesTunnels) return;
    const headers = { ':method': 'PUT', ':path': '/nodes', [link.NODES_HEADER]: nodes.slice(0, link.MAX_NODES).join() };
    this.#session
      .request(headers, { endStream: true })
      .on('error', () => undefined)
      .resume();
  }

  end(cause: string): void {
    this.carrier.destroy(new Error(cause));
  }

  /** The client answers the end of a stream by closing it, unless the end is stuck behind bytes that nobody reads. */
  #hangUp(stream: ClientHttp2Stream): void {
    if (stream.destroyed) return;
    stream.end().resume();
    this.#lingering.set(stream, performance.now());
  }

  #resetLingering(): void {
    let resets = 0;
    for (const [stream, since] of this.#lingering) {
      if (performance.now() - since < 500 || ++resets > MAX_RESETS_A_SECOND) return;
      stream.destroy();
    }
  }

  #retire(): void {
    this.#isRetired = true;
    for (const tunnel of this.#streams.values()) tunnel?.retire();
  }
}
