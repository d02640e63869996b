import { createServer } from 'node:http2';
import type { Duplex } from 'node:stream';
import {
  LINK_MEMORY_MB,
  LINK_WINDOW_BYTES,
  NODES_HEADER,
  nodesIn,
  TUNNEL_WINDOW_BYTES,
} from '../../domain/relay/link.js';
import { serveTunnel, type TunnelPolicy } from './serve-tunnel.js';

export interface LinkPolicy extends TunnelPolicy {
  readonly maxConnections: number;
  /** How long open calls get to finish once it is told to stop. */
  readonly graceMs: number;
  readonly stop: AbortSignal;
}

/** Serves one link, and resolves to why that ended. `onNodes` is told of the node at its other end, and then of its peers. */
export function serveLink(carrier: Duplex, options: LinkPolicy, onNodes: (nodes: string[]) => void): Promise<string> {
  const { stop, graceMs, maxConnections } = options;
  const server = createServer({
    maxSessionMemory: LINK_MEMORY_MB,
    settings: { maxConcurrentStreams: maxConnections, initialWindowSize: TUNNEL_WINDOW_BYTES },
  });
  server.on('stream', (stream, headers) => {
    if (headers[':method'] !== 'PUT') return serveTunnel(stream, headers, options);
    onNodes(nodesIn(headers[NODES_HEADER]));
    stream.on('error', () => undefined).resume();
    if (!stream.closed && !stream.destroyed) stream.respond({ ':status': 204 }, { endStream: true });
  });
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
