import { expect, test } from 'vitest';
import { relayedProbe } from '../../../src/adapters/upstream/relayed-probe.js';

test.each([
  [{ cause: 'RelayFull' }, 'relay', '--max-connections'],
  [{ cause: 'TimedOut' }, 'tcp', 'connectMs'],
  [{ cause: 'Unreachable', step: 'dns', code: 'ENOTFOUND' }, 'dns', "unknown to the DNS of the relay's client"],
  [{ cause: 'Unreachable', step: 'tcp', code: 'ECONNREFUSED' }, 'tcp', 'Nothing listens'],
  [{ cause: 'Unreachable', step: 'tls', code: 'CERT_HAS_EXPIRED' }, 'tls', 'Renew'],
])('%j fails the step %s, and no step follows it', async (answer, step, words) => {
  const findings = Object.entries(
    await relayedProbe({ open: async () => answer }, Date.now)('relay', 'https://agent.test', 1),
  );
  expect(findings.filter(([, { outcome }]) => outcome === 'failed')).toEqual([findings.at(-1)]);
  expect([findings.at(-1)[0], JSON.stringify(findings.at(-1))]).toEqual([step, expect.stringContaining(words)]);
});
