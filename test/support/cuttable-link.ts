import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP relay on loopback to the server in `url`, for a test that breaks the connections to its own database. */
export async function cuttableLink(url) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  let lastWords, held;

  const server = createServer((near) => {
    if (link.isDown) return near.destroy();
    const far = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    let isDoomed = false;
    for (const [socket, other] of [
      [near.setNoDelay(), far],
      [far, near],
    ]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => (sockets.delete(socket), other.destroy()));
    }
    near.on('data', (bytes) => {
      if (lastWords && bytes.includes(lastWords)) [isDoomed, lastWords] = [true, undefined];
      far.write(bytes);
    });
    far.on('data', (bytes) => {
      if (isDoomed) near.destroy();
      else if (held) held.push(() => near.write(bytes));
      else near.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const link = {
    url: Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` }).href,
    isDown: false,
    /** The next request that holds this text reaches the server, and its answer does not come back. */
    cutAfter: (text) => void (lastWords = text),
    /** The server's answers wait, with the connections left open, until `release`. */
    hold: () => void (held = []),
    release() {
      for (const send of held ?? []) send();
      held = undefined;
    },
    /** Until `isDown` is set to false. */
    cut() {
      link.isDown = true;
      for (const socket of sockets) socket.destroy();
    },
    close: () => new Promise((resolve) => (server.close(resolve), link.cut())),
  };
  return link;
}
