import { createServer, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

/** Above all the headers that a gateway lets an agent have. */
const MAX_HEAD_BYTES = 1024 * 1024;
const MAX_UNSENT_BYTES = 256 * 1024;

/** With none of these, a request's length is its Content-Length, and what follows it is another request. */
const REFRAMING = ['transfer-encoding', 'upgrade', 'expect', 'http2-settings'];
/** The gate writes its own, or none. */
const NOT_COPIED = /^(host|connection|proxy-connection|keep-alive|te|trailer)$/i;

function isPlain({ method, url, httpVersion, headers }: IncomingMessage, host: string): boolean {
  const hasPlainMethod = method === 'POST' || (method === 'GET' && headers['content-length'] === undefined);
  const isForOrigin = url?.startsWith('/') === true && headers.host === host;
  return hasPlainMethod && isForOrigin && httpVersion === '1.1' && !REFRAMING.some((name) => name in headers);
}

function headOf({ method = '', url = '', rawHeaders }: IncomingMessage, host: string): string {
  let head = `${method} ${url} HTTP/1.1\r\nhost: ${host}\r\n`;
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] ?? '';
    if (!NOT_COPIED.test(name)) head += `${name}: ${rawHeaders[index + 1] ?? ''}\r\n`;
  }
  return `${head}\r\n`;
}

/** It never listens. It is here for its parser. */
const parser = createServer({ maxHeaderSize: MAX_HEAD_BYTES, insecureHTTPParser: false, requireHostHeader: false });
// Or headers past a certain count would go unseen, and still be obeyed.
parser.maxHeadersCount = 0;
for (const event of ['request', 'checkContinue', 'checkExpectation']) {
  parser.on(event, (request: IncomingMessage, unheard: { end(): void }) => {
    if (request.socket instanceof RequestGate) request.socket.pass(request, () => unheard.end());
  });
}
parser.on('clientError', (_, gate) => gate.destroy());

/**
 * Stands between a tunnel and its agent, so that no byte from the gateway reaches the agent as it came. Each request is
 * parsed, judged and written anew, for this origin and no other that the same server may answer for. It closes on the
 * first that it refuses.
 */
export class RequestGate extends Duplex {
  #isPassing = false;

  constructor(
    private readonly tunnel: Duplex,
    private readonly agent: Socket,
    private readonly host: string,
  ) {
    super();
    parser.emit('connection', this);
    tunnel.on('data', (bytes: Buffer) => this.push(bytes) || tunnel.pause());
    for (const event of ['drain', 'close']) agent.on(event, () => tunnel.resume());
  }

  pass(request: IncomingMessage, done: () => void): void {
    // The body of one request must not meet the head of the next.
    if (this.destroyed || this.#isPassing || !isPlain(request, this.host)) return void this.destroy();
    this.#isPassing = true;
    this.#send(Buffer.from(headOf(request, this.host), 'latin1'));
    request
      .on('data', (bytes: Buffer) => this.#send(bytes))
      .on('end', () => {
        this.#isPassing = false;
        done();
      });
  }

  /** What arrives in one turn goes out in one write. */
  #send(bytes: Buffer): void {
    const { agent } = this;
    if (this.destroyed || !agent.writable) return;
    if (agent.writableCorked === 0) {
      agent.cork();
      setImmediate(() => agent.uncork());
    }
    agent.write(bytes);
    if (agent.writableLength > MAX_UNSENT_BYTES) this.tunnel.pause();
  }

  override _read(): void {
    if (this.agent.writableLength <= MAX_UNSENT_BYTES) this.tunnel.resume();
  }

  /** The parser's server has its say here. The agent's reply goes to the tunnel as it is, for the gateway to read. */
  override _writev(_: unknown, done: () => void): void {
    done();
  }
}
