import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { ResponseSink } from '../../../src/adapters/http/response-sink.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { beginPost, readAll } from '../../support/wire.js';

test('a finished reply that its caller does not read is dropped after the idle timeout', async () => {
  const server = await startMockAgent();
  onTestFinished(() => server.stop());
  const arrival = new Promise((resolve) => (server.onCall = (_, response) => resolve(response)));
  const { upload, head } = beginPost(server.origin, 'token');
  upload.end();

  const response = await arrival;
  const sink = new ResponseSink(response, 'trace', {}, 100);
  sink.head(200, []);
  sink.end(Buffer.alloc(64 * 1024 * 1024));
  const [unread] = await Promise.all([head, once(response, 'close')]);
  expect((await readAll(unread)).isComplete).toBe(false);
});
