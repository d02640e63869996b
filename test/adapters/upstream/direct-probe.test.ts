import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { DirectProbe } from '../../../src/adapters/upstream/direct-probe.js';
import { GuardedDispatchers } from '../../../src/adapters/upstream/guarded-dispatchers.js';
import { NetworkGuard, readAllowance } from '../../../src/domain/network/guard.js';
import { useAuthority } from '../../support/certificates.js';
import { startMockAgent } from '../../support/mock-agent.js';

const authority = useAuthority();
const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
const guardOf = (tenant) => new NetworkGuard([readAllowance('127.0.0.1/32').right], tenant);
const dispatchers = new GuardedDispatchers({ guardOf, resolve, authorities: [readFileSync(authority.caFile, 'utf8')] });
const probe = new DirectProbe(dispatchers, resolve, Date.now);

test.each([
  ['agent.test', authority.issue('named', 'DNS:agent.test', 90), 'passed', 'valid until'],
  ['127.0.0.1', authority.issue('literal', 'IP:127.0.0.1', 90), 'passed', 'valid until'],
  ['agent.test', authority.issue('expiring', 'DNS:agent.test', 2), 'warning', 'Renew'],
  ['agent.test', authority.issue('misnamed', 'DNS:hidden.test'), 'failed', 'another host'],
  ['127.0.0.1', authority.issue('unlisted', 'DNS:localhost'), 'failed', 'another host'],
  ['agent.test', authority.selfSigned('stranger', 'DNS:agent.test'), 'failed', '--ca-file'],
  ['agent.test', undefined, 'failed', 'does not speak TLS'],
])('TLS case %#, at %s', async (host, tls, outcome, words) => {
  const agent = await startMockAgent({ tls });
  onTestFinished(agent.stop);
  const origin = `https://${host}:${new URL(agent.origin).port}`;
  const found = await probe.probe({ tenant: 'a/b', origin, timeouts: { connectMs: 10_000 } });
  expect([found.tcp.outcome, found.tls.outcome]).toEqual(['passed', outcome]);
  expect(JSON.stringify(found.tls)).toContain(words);
  expect(JSON.stringify(found)).not.toContain('hidden.test');
  expect([...agent.gets, ...agent.calls]).toEqual([]);
  await expect.poll(() => new Promise((done) => agent.server.getConnections((_, count) => done(count)))).toBe(0);
});
