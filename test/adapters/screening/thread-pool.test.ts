import { expect, onTestFinished, test } from 'vitest';
import { ThreadPool } from '../../../src/adapters/screening/thread-pool.js';
import { FLAGS, TEXT } from '../../../src/domain/guardrail/spans.js';

function poolOf(size, timeoutMs) {
  const pool = new ThreadPool(size, timeoutMs, { error() {} });
  onTestFinished(() => pool.close());
  const screen = (text, sharers, signal?) => {
    const guardrails = [{ name: 'slow', check: 'regex', action: 'redact', pattern: 'a*b|a' }];
    const [body, spans] = [new TextEncoder().encode(`"${text}"`), Float64Array.of(1, text.length * FLAGS + TEXT)];
    const job = { id: 'id', guardrails, body, spans, method: {}, wantsExcerpt: false, quoted: [] };
    return pool.run('screen', job, sharers, signal);
  };
  return { pool, screen };
}
/** Each of its matches is found only by reading to its end. */
const ENDLESS = 'a'.repeat(1_000_000);

test('one caller or agent cannot take every thread, and a job that nobody waits for is dropped', async () => {
  const { screen } = poolOf(2, 50_000);
  const leaving = new AbortController();
  const first = screen(ENDLESS, ['ada', 'weather']);
  const queued = [
    screen(ENDLESS, ['ada', 'news'], leaving.signal),
    screen(ENDLESS, ['bob', 'weather'], leaving.signal),
  ];
  expect(await Promise.race([first, screen('a', ['bob', 'news'])])).toMatchObject({
    reports: [{ found: ['pattern'] }],
  });
  leaving.abort();
  expect(await Promise.all(queued)).toEqual([{ problem: 'the call has ended' }, { problem: 'the call has ended' }]);
});

test("callers take turns, so that one's backlog does not hold up another's call to the same agent", async () => {
  const { screen } = poolOf(2, 50_000);
  const order = [];
  const callers = ['ada', 'ada', 'ada', 'ada', 'ada', 'bob'];
  await Promise.all(callers.map((caller) => screen('a', [caller, 'weather']).then(() => order.push(caller))));
  expect(order).toEqual(['ada', 'ada', 'bob', 'ada', 'ada', 'ada']);
});

test('a job that runs out of time is given up, as is one that waited behind it', async () => {
  const { screen } = poolOf(2, 500);
  const outcomes = await Promise.all([screen(ENDLESS, ['ada']), screen(ENDLESS, ['ada'])]);
  expect(outcomes).toEqual([{ problem: 'screening took over 0.5 s' }, { problem: 'screening took over 0.5 s' }]);
});

test('a thread that breaks fails its job, and is replaced', async () => {
  const { pool, screen } = poolOf(2, 50_000);
  const [broken, next] = await Promise.all([pool.run('vet', {}, ['ada']), screen('x', ['ada'])]);
  expect([broken, next.reports]).toEqual([{ problem: 'screening broke down' }, []]);
});

test('a request with more matches than are worth their memory is not screened', async () => {
  const { screen } = poolOf(2, 50_000);
  expect(await screen('b'.repeat(1_000_001), ['ada'])).toEqual({ problem: 'the request has over 1000000 matches' });
});
