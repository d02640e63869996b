import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { ReplySink } from '../../application/call/conduit.js';
import type { Log } from '../../application/ports/log.js';
import type { HeaderList } from '../../application/ports/upstream.js';
import type { Failure } from '../../domain/failure.js';
import { LINGER_MS, logIfOurs, sendRpcError } from './answers.js';

const pipelined = new WeakMap<Socket, Set<() => void>>();

/** Node tells only the response whose turn it is that the connection has closed, and none that waits behind it. */
export function onClose(response: ServerResponse, listener: () => void): void {
  response.on('close', listener);
  if (response.socket) return;
  const { socket } = response.req;
  const waiting = pipelined.get(socket) ?? new Set();
  if (!pipelined.has(socket)) {
    pipelined.set(socket, waiting);
    socket.once('close', () => waiting.forEach((each) => each()));
  }
  waiting.add(listener);
  response.once('socket', () => waiting.delete(listener));
}

/** Ends the connection without ending the reply, so that no client takes it for complete. */
function breakOff(response: ServerResponse): void {
  const { socket } = response;
  if (!socket) return void response.destroy();
  // To an HTTP/1.0 client, such as a default nginx, a plain close is how a complete reply ends.
  const mustReset = !response.chunkedEncoding && !('encrypted' in socket);
  const close = () => (mustReset && !socket.destroyed ? socket.resetAndDestroy() : socket.destroy());
  socket.write('', close);
  setTimeout(close, LINGER_MS).unref();
}

export class ResponseSink implements ReplySink {
  constructor(
    private readonly response: ServerResponse,
    private readonly traceId: string,
    private readonly log: Log,
  ) {}

  head(status: number, headers: HeaderList): void {
    this.response.writeHead(status, headers);
  }

  chunk(bytes: Buffer): boolean {
    return this.response.write(bytes);
  }

  end(last?: Buffer): number {
    // As text, a small body joins the head in one piece, which Node writes with less work.
    if (last && last.length < 2048) return this.response.end(last.toString('latin1'), 'latin1').writableLength;
    return this.response.end(last).writableLength;
  }

  fail(failure: Failure, rpcId: string): void {
    logIfOurs(this.log, failure, this.traceId);
    if (this.response.headersSent) breakOff(this.response);
    else sendRpcError(this.response, failure, this.traceId, rpcId);
  }
}
