import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { readHeaders } from '../../../src/domain/remote-agent/headers.js';

const read = (...headers) => readHeaders(headers, { maxHeaders: 2, maxHeaderBytes: 32 });

test('a value prints as a mask, however it is printed', () => {
  const [header] = read({ name: 'Authorization', value: ' Bearer hunter2 ' }).right;
  expect(header.value.reveal()).toBe('Bearer hunter2');
  expect(`${header.value} ${JSON.stringify(header)} ${inspect(header, { showHidden: true })}`).not.toContain('hunter2');
});

test('the mask, sent back, stands for the stored value', () => {
  expect(read({ name: 'X-Key', value: '****' }).right).toEqual([{ name: 'X-Key', value: undefined }]);
});

test.each([
  ...['Host', 'Content-Length', 'Transfer-Encoding', 'CONNECTION', 'Keep-Alive', 'Upgrade', 'TE', 'Trailer', 'Expect'],
  ...['Content-Type', 'Content-Encoding', 'Accept', 'Accept-Encoding', 'A2A-Version', 'A2A-Extensions'],
  ...['X-A2A-Extensions', 'Last-Event-ID', 'traceparent', 'tracestate', 'X-Gatehouse-Hop', ' host '],
])('"%s" would break framing or is set by the gateway, and is refused by name', (name) => {
  expect(read({ name, value: 'x' }).left.problem).toContain(name.trim());
});

test.each([
  { name: 'Authorization: Bearer hunter2', value: 'x' },
  { name: '', value: 'hunter2' },
  { name: 'X-Key', value: 'hunter2\r\nX-Other: 1' },
  { name: 'X-Key', value: 'hunter2\0' },
  { name: 'X-Key', value: 'hunter2€' },
  { name: 'X-Key', value: 'Bearer %ASSETS/hunter2' },
  { name: 'X-Key', value: '%ASSETS/../hunter2%' },
  { name: 'X-Key', value: 'hunter2 %ASSETS/%' },
  { name: 'X-Key', value: ' ' },
])('%j is refused without being echoed', (header) => {
  const { left } = read(header);
  expect(left.type).toBe('InvalidInput');
  expect(left.problem).not.toContain('hunter2');
});

test('a name is given once, in whichever case', () => {
  expect(read({ name: 'X-Key', value: 'a' }, { name: 'x-key', value: 'b' }).left.problem).toContain('repeats');
});

test('the number of headers and the size of each are limited', () => {
  const header = (name, size = 32) => ({ name, value: 'x'.repeat(size) });
  expect(read(header('a'), header('b')).right).toHaveLength(2);
  expect(read(header('a'), header('b'), header('c')).left).toMatchObject({ type: 'TooLarge', limit: 2 });
  expect(read(header('a', 33)).left).toMatchObject({ type: 'TooLarge', limit: 32 });
});
