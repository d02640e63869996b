import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Reads a fetched reply bit by bit. */
export function readerOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  const readMore = async () => {
    const { done, value } = await reader.read();
    text += value ?? '';
    return !done;
  };
  return {
    async until(wanted) {
      while (!text.includes(wanted)) if (!(await readMore())) throw new Error(`The reply ended after: ${text}`);
      return text;
    },
    /** Everything that came, and whether the reply ended as a whole one does. */
    async rest() {
      try {
        while (await readMore());
        return { text, isComplete: true };
      } catch {
        return { text, isComplete: false };
      }
    },
  };
}

/** Writes each chunk in a turn of its own, so that they reach the other side apart. */
export async function trickle(stream, chunks) {
  for (const chunk of chunks) {
    stream.write(chunk);
    await nextTurn();
  }
  stream.end();
}

/** A POST whose body the test writes itself, with any headers. `head` resolves to the reply, unread. */
export function beginPost(url, token, headers = {}) {
  const all = { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers };
  const upload = request(url, { method: 'POST', headers: all });
  upload.on('error', () => {}).flushHeaders();
  return { upload, head: new Promise((resolve) => upload.on('response', resolve)) };
}

/** Reads a node:http reply to its end, or to where it broke off. */
export async function readAll(response) {
  const chunks = [];
  await new Promise((resolve) => response.on('data', (chunk) => chunks.push(chunk)).on('close', resolve));
  const bytes = Buffer.concat(chunks);
  return {
    status: response.statusCode,
    headers: response.headers,
    isComplete: response.complete,
    bytes,
    get body() {
      return JSON.parse(bytes.toString());
    },
  };
}

export async function postChunks(url, token, chunks, headers = {}) {
  const { upload, head } = beginPost(url, token, headers);
  await trickle(upload, chunks);
  return readAll(await head);
}

/** A request as it goes on the wire. */
export function rawPost(url, token, message, httpVersion = '1.1') {
  const [{ pathname, host }, body] = [new URL(url), JSON.stringify(message)];
  const headers = [`host: ${host}`, `authorization: Bearer ${token}`, `content-length: ${Buffer.byteLength(body)}`];
  return [`POST ${pathname} HTTP/${httpVersion}`, ...headers, '', body].join('\r\n');
}

/** A bare connection. `closed` resolves to the code of the error that ended it, if one did. */
export async function rawConnection(url) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  await once(socket, 'connect');
  const closed = new Promise((resolve) => socket.on('error', ({ code }) => resolve(code)).on('close', () => resolve()));
  const connection = { socket, closed, text: '' };
  socket.setEncoding('utf8').on('data', (text) => (connection.text += text));
  return connection;
}

/** Writes `block` up to `times` times, as fast as the reader takes it. `written` is the count of bytes so far. */
export function pour(stream, block, times) {
  const progress = { written: 0 };
  progress.done = (async () => {
    for (let count = 0; count < times && !stream.destroyed; count++) {
      await new Promise((resolve) => stream.write(block, resolve));
      progress.written += block.length;
    }
  })();
  return progress;
}
