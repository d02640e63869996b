import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { limitsOf, readSettings } from '../../src/infrastructure/settings/settings.js';
import { scratchFile } from '../support/scratch-file.js';

const MiB = 2 ** 20;

test('the defaults are the documented ones, and allow nothing private', () => {
  const settings = readSettings();
  expect(settings).toMatchObject({
    host: '127.0.0.1',
    port: 8700,
    dataDir: './data',
    allowPrivate: [],
    corsOrigins: [],
  });
  expect(settings).toMatchObject({ traceRetention: 30 * 86_400_000, traceMaxBytes: 2048 * MiB });
  expect(limitsOf(settings)).toEqual({
    maxRequestBytes: 32 * MiB,
    requestTimeoutMs: 60_000,
    maxJsonDepth: 128,
    maxJsonValues: 1e6,
    maxIdBytes: 256,
    maxCardBytes: MiB,
    maxHeaders: 64,
    maxHeaderBytes: 8192,
    maxHeldBytes: 512 * MiB,
    maxOpenCalls: 20_000,
    maxOpenCallsPerIdentity: 5000,
    timeouts: { connectMs: 10_000, firstByteMs: 300_000, idleMs: 300_000 },
  });
});

test('a flag wins over its variable, and a blank variable counts as unset', () => {
  const environment = { GATEHOUSE_PORT: '1', GATEHOUSE_DATA_DIR: '/var/gatehouse', GATEHOUSE_HOST: ' ' };
  expect(readSettings({ port: '2' }, environment)).toMatchObject({
    port: 2,
    dataDir: '/var/gatehouse',
    host: '127.0.0.1',
  });
});

test('an empty flag switches off what its variable allows', () => {
  expect(readSettings({ allowPrivate: '' }, { GATEHOUSE_ALLOW_PRIVATE: '10.0.0.0/8' }).allowPrivate).toEqual([]);
});

test('the port variable that Kubernetes sets for a Service is ignored', () => {
  expect(readSettings({}, { GATEHOUSE_PORT: 'tcp://10.96.0.7:8700' }).port).toBe(8700);
});

test('a secret comes from a file, without the line break and byte-order mark that editors add', () => {
  const file = scratchFile('token');
  writeFileSync(file, `\ufeff${'t'.repeat(32)}\r\n`);
  expect(readSettings({}, { GATEHOUSE_ADMIN_TOKEN_FILE: file }).adminToken.reveal()).toBe('t'.repeat(32));
});

test.each([
  [{ port: '80a' }, {}, /^--port: must be a whole number from 0 to 65535/],
  [{}, { GATEHOUSE_IDLE_TIMEOUT: '300' }, /^GATEHOUSE_IDLE_TIMEOUT: must be a duration such as/],
  [{ idleTimeout: '30d' }, {}, /a day at most/],
  [{ maxRequestBytes: 'big' }, {}, /must be a size such as/],
  [{ maxRequestBytes: '200MiB' }, {}, /--max-held-bytes must be at least four times/],
  [{ host: '0.0.0.0' }, {}, /--public-url must say/],
  [{ host: '::' }, {}, /--public-url must say/],
  [{ publicUrl: 'gateway.example' }, {}, /must be an http or https URL/],
  [{ allowPrivate: '10.0.0.0/8,intranet' }, {}, /"intranet" is neither a CIDR range nor host:port/],
  [{ caFile: '/no/such/file' }, {}, /^--ca-file: ENOENT/],
  [{}, { GATEHOUSE_ADMIN_TOKEN: 'short' }, /32 characters or more/],
  [{}, { GATEHOUSE_MASTER_KEY: 'a', GATEHOUSE_MASTER_KEY_FILE: 'b' }, /not both/],
])('%j with %j is refused by name', (flags, environment, message) => {
  expect(() => readSettings(flags, environment)).toThrow(message);
});
