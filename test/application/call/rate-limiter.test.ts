import { expect, test } from 'vitest';
import { RateLimiter } from '../../../src/application/call/rate-limiter.js';

function limited(rateLimits, maxPeriods?) {
  const clock = { now: 1_000_000 };
  const [agent, limiter] = [{ id: 'agent', rateLimits }, new RateLimiter(() => clock.now, maxPeriods)];
  const admit = (caller) => limiter.admit(agent, caller);
  /** The refusal of a whole call, if there is one. */
  const call = (caller) => {
    const pass = admit(caller);
    if ('type' in pass) return pass;
    const refusal = pass.spend(agent);
    pass.release();
    return refusal;
  };
  return { clock, agent, admit, call };
}

test('a refusal says how long the period has left, and knocking does not lengthen it', () => {
  const { clock, call } = limited({ perCaller: { requests: 2, periodSeconds: 10 } });
  expect([call('ada'), call('ada')]).toEqual([undefined, undefined]);
  clock.now += 2500;
  expect(call('ada')).toMatchObject({ per: 'caller', retryAfterSeconds: 8 });
  clock.now += 7499;
  expect(call('ada')).toMatchObject({ retryAfterSeconds: 1 });
  clock.now += 1;
  expect([call('ada'), call('ada'), call('ada')?.type]).toEqual([undefined, undefined, 'RateLimited']);
});

test('a clock that is put back does not lock callers out', () => {
  const { clock, call } = limited({ perAgent: { requests: 1, periodSeconds: 10 } });
  call('ada');
  clock.now -= 3_600_000;
  expect([call('ada'), call('ada')?.retryAfterSeconds]).toEqual([undefined, 10]);
});

test("calls that were let in together cannot all have the agent's last place, and one call takes only one", () => {
  const { agent, admit } = limited({ perAgent: { requests: 1, periodSeconds: 10 } });
  const [first, second] = [admit('ada'), admit('bob')];
  expect([first.spend(agent), first.spend(agent), second.spend(agent)?.per]).toEqual([undefined, undefined, 'agent']);
});

test('a caller does not pay for a call that the agent had no room for', () => {
  const { agent, admit, call } = limited({ perAgent: { openCalls: 1 }, perCaller: { requests: 1, periodSeconds: 10 } });
  const open = admit('ada');
  open.spend(agent);
  expect(call('bob')?.per).toBe('agent');
  open.release();
  expect(call('bob')).toBeUndefined();
});

test('it remembers only so many periods, and keeps those that are in use', () => {
  const { call } = limited({ perCaller: { requests: 1, periodSeconds: 10 } }, 3);
  for (const caller of ['quiet', 'noisy', 'a', 'noisy', 'b', 'noisy', 'c']) call(caller);
  expect([call('noisy')?.type, call('quiet')]).toEqual(['RateLimited', undefined]);
});
