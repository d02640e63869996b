import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { readAddress } from '../../../src/adapters/eventstoredb/address.js';
import { scratchFile } from '../../support/scratch-file.js';
import { doubleFor, event, storeAt, write } from './bed.js';

const at = (address, port = 2113) => ({ address, port });

test.each([
  ['esdb://db.test', { endpoint: at('db.test') }],
  [' esdb://[::1]:1234/?TLS=true&keepAliveInterval=-1\n', { endpoint: at('[::1]', 1234), keepAliveInterval: -1 }],
  ['esdb://a.test:1,b.test?nodePreference=leader', { endpoints: [at('a.test', 1), at('b.test')] }],
  ['esdb+discover://db.test', { discover: at('db.test') }],
])('%j is read, with TLS on and the leader preferred', (url, nodes) => {
  expect(readAddress(url)).toEqual({
    nodes: { ...nodes, connectionName: 'gatehouse', nodePreference: 'leader' },
    channel: { insecure: false },
  });
});

test.each([
  ['esdb://admin:MARKER@db.test?tls=false', 'credentials are sent only over TLS'],
  ['esdb://db.test?tls=false&userCertFile=MARKER&userKeyFile=b', 'credentials are sent only over TLS'],
  ['esdb://admin:MARKER@db.test?tls=no', 'tls to true or false'],
  ['esdb://admin:MARKER@db.test?MARKER=1', 'unknown option'],
  ['esdb://admin:MARKER@db.test?nodePreference=follower', 'nodePreference only to leader'],
  ['esdb://admin:MARKER@db.test?throwOnAppendFailure=false', 'throwOnAppendFailure only to true'],
  ['esdb://admin:MARKER@db.test?tlsVerifyCert=false', 'tlsVerifyCert only to true'],
  ['esdb://admin:MARKER@db.test?gossipTimeout=MARKER', 'whole number'],
  ['esdb://admin:MARKER@db.test?tlsCAFile=MARKER', 'tlsCAFile that cannot be read'],
  ['esdb://db.test?userCertFile=MARKER', 'together'],
  ['esdb://admin:MAR@KER@db.test', 'percent-encoded'],
  ['esdb://admin:1?MARKER@db.test', 'percent-encoded'],
  ['esdb://admin:MARKER%@db.test', 'percent-encoded'],
  ['esdb://admin:MARKER', 'must look like'],
  ['esdb://db.test:70000', 'must look like'],
  ['https://admin:MARKER@db.test', 'must look like'],
])('%s is refused, and not repeated', (url, problem) => {
  expect(() => readAddress(url)).toThrow(problem);
  expect(() => readAddress(url)).not.toThrow(/MAR|KER/);
});

test('the password goes only to a server that is trusted, and is in no error', async () => {
  const [key, cert] = [scratchFile('key.pem'), scratchFile('cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const tls = { key: readFileSync(key), cert: readFileSync(cert) };
  const double = await doubleFor({ tls, login: 'admin:MARKER@/%' });
  const attempt = (password, query) =>
    write(storeAt(`esdb://admin:${password}@localhost:${double.port}${query}`), event('a', 1)).catch(inspect);

  const untrusted = await attempt('MARKER%40%2F%25', '');
  expect([untrusted, double.calls]).toEqual([expect.stringContaining('certificate that is not trusted'), []]);
  const wrong = await attempt('MARKER', `?tlsCAFile=${cert}`);
  expect(wrong).toContain('denied access');
  expect(untrusted + wrong).not.toContain('MARKER');
  expect(await attempt('MARKER%40%2F%25', `?tlsCAFile=${cert}`)).toBe('committed');
});
