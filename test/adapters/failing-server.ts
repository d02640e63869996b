import { inspect } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { sendJson, startMockAgent } from '../support/mock-agent.js';

function pour(_, response) {
  const more = () => response.write(' '.repeat(65_536), (error) => !error && left-- > 0 && more());
  let left = 64;
  more();
}

/**
 * What every external store does about a server that fails it. `askAt(origin, timeout)` puts one question to a store
 * that is set up for that server, with MARKER in the operator's credential.
 */
export function withFailingServers(askAt) {
  test.each([
    ['is silent', () => {}, 'did not answer in time', '1s'],
    ['stalls in its answer', (_, response) => response.writeHead(200).write('{'), 'did not answer in time', '1s'],
    ['hangs up', (_, response) => response.destroy(), 'connection to it failed'],
    ['does not stop', pour, 'larger than 1 MiB'],
    ['answers with a page', (_, response) => response.end('<html>MARKER'), 'not of the expected form'],
    ['answers with other JSON', (_, response) => sendJson(response, { MARKER: 1 }), 'not of the expected form'],
    [
      'echoes the request',
      ({ headers, bytes }, response) => sendJson(response, { errors: [inspect(headers), String(bytes)] }, 500),
      'HTTP 500',
    ],
    ['redirects', (_, response) => response.writeHead(307, { location: '/MARKER' }).end(), 'are not followed'],
  ])('a server that %s is unavailable, and asked once', async (_, answer, problem, timeout = '30s') => {
    const server = await startMockAgent();
    onTestFinished(server.stop);
    server.onGet = server.onCall = answer;

    const result = await askAt(server.origin, timeout);
    expect(result).toEqual({ outcome: 'unavailable', problem: expect.stringContaining(problem) });
    expect(result.problem).not.toMatch(/MARKER|127\.0\.0\.1/);
    await expect.poll(() => [...server.gets, ...server.calls]).toHaveLength(1);
  });

  test('a server that is down is unavailable', async () => {
    const server = await startMockAgent();
    await server.stop();
    const result = await askAt(server.origin, '30s');
    expect(result).toEqual({ outcome: 'unavailable', problem: expect.stringContaining('ECONNREFUSED') });
  });
}
