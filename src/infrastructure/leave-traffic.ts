import type { Server as HttpServer } from 'node:http';
import { Server } from 'node:net';

/** Time for a load balancer to use each connection that it keeps open once more, and so to learn that it is closing. */
const LINGER_MS = 500;

/** From now on every reply says that it is the last on its connection, so that no caller sends into one that is closed. */
export function endKeepAlive(server: HttpServer): void {
  server.prependListener('request', (_, response) => {
    response.shouldKeepAlive = false;
  });
}

/**
 * A refused connection is the one failure after which a load balancer may send a call elsewhere, since no agent can
 * have received it. The HTTP server's own `close` would also cut idle connections, on which a call may be on its way.
 */
export function stopListening(server: HttpServer, graceMs: number): Promise<void> {
  return new Promise((resolve) => {
    const patience = setTimeout(resolve, Math.min(LINGER_MS, graceMs));
    Server.prototype.close.call(server, () => {
      clearTimeout(patience);
      resolve();
    });
  });
}
