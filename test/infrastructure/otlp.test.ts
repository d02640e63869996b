import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { readOtlp } from '../../src/infrastructure/settings/otlp.js';

const BASE = { OTEL_EXPORTER_OTLP_ENDPOINT: 'https://collector.test/otlp' };

test.each([{}, { ...BASE, OTEL_SDK_DISABLED: 'TRUE' }, { ...BASE, OTEL_TRACES_EXPORTER: 'none' }])(
  'nothing is exported with %j',
  (environment) => expect(readOtlp(environment)).toBeUndefined(),
);

test('the variables for traces win over the general ones, and their endpoint is used as it is', () => {
  expect(readOtlp(BASE).url.reveal()).toBe('https://collector.test/otlp/v1/traces');
  const options = readOtlp({
    ...BASE,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://other.test/in?key=hunter2',
    OTEL_EXPORTER_OTLP_HEADERS: 'general=1',
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: ' Authorization = Basic%20hunter2== , x-b=a%2Cb,',
    OTEL_RESOURCE_ATTRIBUTES: 'service.name=edge,zone=a',
  });
  expect(options.url.reveal()).toBe('https://other.test/in?key=hunter2');
  expect(options.headers.map(([name, value]) => `${name}:${value.reveal()}`)).toEqual([
    'authorization:Basic hunter2==',
    'x-b:a,b',
  ]);
  expect(options.resource).toEqual({ 'service.name': 'edge', zone: 'a' });
  expect(inspect(options, { depth: 9 }) + JSON.stringify(options)).not.toContain('hunter2');
});

test.each([
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization: hunter2'],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization: hunter2=='],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'key=hunter2%'],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'key=hunter2%0D%0Ax:y'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'https://user:hunter2@collector.test'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector.test:4318'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_EXPORTER_OTLP_TIMEOUT', '10s'],
])('%s=%s is refused by name, and not repeated', (name, value) => {
  const read = () => readOtlp({ ...BASE, [name]: value });
  expect(read).toThrow(`${name}: `);
  expect(read).not.toThrow('hunter2');
});
