import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { sendDownload } from '../../../src/adapters/http/send-download.js';

const MOST_MEGABYTES = 200;

/** Offers a long file to a reader that takes none of it. `written` resolves, to its megabytes, when the writer stops. */
async function unread(idleMs) {
  let stop;
  const written = new Promise((resolve) => (stop = resolve));
  async function writeTo(write) {
    let count = 0;
    while (count < MOST_MEGABYTES && (await write('x'.repeat(1e6)))) count++;
    stop(count);
  }
  const download = { mediaType: 'text/plain', fileName: 'long.txt', writeTo };
  const server = createServer((_, response) =>
    sendDownload({ limits: { timeouts: { idleMs } } }, response, download, ''),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const request = get(`http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => void (request.destroy(), server.close()));
  const [response] = await once(request, 'response');
  response.on('error', () => {});
  return { request, written };
}

test('a reader who stops holds the writer back, and is dropped in the end', async () => {
  expect(await (await unread(100)).written).toBeLessThan(MOST_MEGABYTES / 4);
});

test('a reader who leaves stops the writer', async () => {
  const { request, written } = await unread(600_000);
  request.destroy();
  expect(await written).toBeLessThan(MOST_MEGABYTES / 4);
});
