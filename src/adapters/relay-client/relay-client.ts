import { createServer } from 'node:http2';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientOptions, WebSocket } from 'ws';
import { LINK_MEMORY_MB, LINK_WINDOW_BYTES, TUNNEL_WINDOW_BYTES } from '../../domain/relay/link.js';
import { dialGateway, type GatewayAddress } from './dial-gateway.js';
import { serveTunnel, type TunnelPolicy } from './serve-tunnel.js';

const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 10_000;

export interface RelayClientOptions extends TunnelPolicy {
  readonly maxConnections: number;
  /** How long open calls get to finish once it is told to stop. */
  readonly graceMs: number;
  readonly stop: AbortSignal;
  readonly say: (message: string) => void;
  /** How a link's bytes travel over its WebSocket, which is the same at both ends. */
  readonly socketOptions: ClientOptions;
  readonly carrierOf: (socket: WebSocket) => Duplex;
}

/** Serves one link. It resolves to why that ended. */
function serveLink(carrier: Duplex, options: RelayClientOptions): Promise<string> {
  const { stop, graceMs, maxConnections } = options;
  const server = createServer({
    maxSessionMemory: LINK_MEMORY_MB,
    settings: { maxConcurrentStreams: maxConnections, initialWindowSize: TUNNEL_WINDOW_BYTES },
  });
  server.on('stream', (stream, headers) => serveTunnel(stream, headers, options));
  server.on('sessionError', (error) => carrier.destroy(error));
  server.on('session', (session) => {
    session.setLocalWindowSize(LINK_WINDOW_BYTES);
    // The gateway then opens no more tunnels here, and closes each one as its call ends.
    const drain = () => {
      session.close();
      setTimeout(() => carrier.destroy(), graceMs).unref();
    };
    stop.addEventListener('abort', drain);
    session.on('close', () => carrier.destroy());
    carrier.on('close', () => {
      stop.removeEventListener('abort', drain);
      session.destroy();
    });
  });
  server.emit('connection', carrier);
  return new Promise((resolve) =>
    carrier.on('close', () => resolve(carrier.errored?.message ?? 'the gateway ended it')),
  );
}

/** Holds a link to one gateway until it is told to stop. It resolves to a problem if it had to give up. */
export async function keepLinked(gateway: GatewayAddress, options: RelayClientOptions): Promise<string | undefined> {
  const { stop, say, warn, socketOptions, carrierOf } = options;
  const where = gateway.url + (gateway.proxy ? ` through the proxy ${gateway.proxy.host}` : '');
  const isStopped = () => stop.aborted;

  for (let waitMs = FIRST_WAIT_MS; !isStopped(); waitMs = Math.min(2 * waitMs, MAX_WAIT_MS)) {
    const outcome = await dialGateway(gateway, socketOptions, stop, (socket) => serveLink(carrierOf(socket), options));
    if ('linked' in outcome) {
      say(`Connected to ${where}.`);
      const since = performance.now();
      const cause = await outcome.linked;
      // A link that breaks as soon as it is made is no reason to hurry.
      if (performance.now() - since > waitMs) waitMs = FIRST_WAIT_MS;
      if (!isStopped()) warn(`The link ended: ${cause}. Connecting again.`);
    } else if (outcome.isFinal) return outcome.problem;
    else if (!isStopped()) warn(`Could not connect to ${where}: ${outcome.problem}. Trying again.`);
    // At random, so that all the clients of a gateway that restarts do not come back at once.
    await sleep(waitMs * (0.5 + Math.random() / 2), undefined, { signal: stop }).catch(() => undefined);
  }
  return undefined;
}
