import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { onRequestHookHandler } from 'fastify';
import { makeWay } from '../../application/in-slices.js';

// Node reads up to 2 MiB from one connection at a stretch, however many requests or chunks that holds.

const MAX_PIPELINED = 100;
const CHUNKS_AT_ONCE = 1024;

const waiting = new WeakMap<Socket, number>();
const count = (socket: Socket, more: number) => waiting.set(socket, (waiting.get(socket) ?? 0) + more).get(socket) ?? 0;

/** A request that came before the last was answered lets other callers in first. Too many close their connection. */
export const pacePipelining: onRequestHookHandler = ({ raw: { socket } }, { raw: response }, done) => {
  if (response.socket) return done();
  if (count(socket, 1) > MAX_PIPELINED) return void socket.destroy();
  response.once('socket', () => count(socket, -1));
  void makeWay().then(() => socket.destroyed || done());
};

/** A listener for a body's `data` that lets other callers in between runs of chunks. */
export function paced(request: IncomingMessage, take: (chunk: Buffer) => void): (chunk: Buffer) => void {
  let chunks = 0;
  return (chunk) => {
    if (++chunks % CHUNKS_AT_ONCE === 0) {
      request.pause();
      setImmediate(() => request.resume());
    }
    take(chunk);
  };
}
