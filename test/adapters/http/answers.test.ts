import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LINGER_MS, sendProblem } from '../../../src/adapters/http/answers.js';

test('a caller that is too slow can go on sending for a moment, and still reads why it was refused', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const server = createServer();
  onTestFinished(() => void (vi.useRealTimers(), server.close()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const caller = connect(server.address().port, '127.0.0.1').pause();
  caller.write('POST / HTTP/1.1\r\nhost: x\r\ncontent-length: 99\r\n\r\n');
  const [request, response] = await once(server, 'request');

  sendProblem(response, { type: 'CallerTooSlow', doing: 'sending the request' }, 'trace');
  for (let count = 0; count < 3; count++) await Promise.all([once(request, 'data'), caller.write(' ')]);
  vi.advanceTimersByTime(LINGER_MS);
  expect(await text(caller)).toMatch(/^HTTP\/1.1 408 .*CALLER_TOO_SLOW.*}$/s);
});
