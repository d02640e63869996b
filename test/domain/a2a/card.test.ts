import { describe, expect, test } from 'vitest';
import { parseCard, readCard, withQueriesMasked } from '../../../src/domain/a2a/card.js';
import { limitsOf, readSettings } from '../../../src/infrastructure/settings/settings.js';

const [A, B] = ['https://a.example/rpc', 'https://b.example/rpc'];
const offer = (url, protocolVersion?, protocolBinding = 'JSONRPC') => ({ url, protocolBinding, protocolVersion });
const endpointsOf = ({ right }) => Object.fromEntries(right.endpoints.map(({ version, url }) => [version, url.href]));

test.each([
  ['a bare url', { url: A }, { 0.3: A }],
  ['a url on a card that claims 1.0', { url: A, protocolVersion: '1.0' }, { 0.3: A }],
  ['json-rpc in any case', { url: A, preferredTransport: 'Json-Rpc' }, { 0.3: A }],
  [
    'JSON-RPC as a further interface',
    { url: A, preferredTransport: 'GRPC', additionalInterfaces: [{ url: B, transport: 'JSONRPC' }] },
    { 0.3: B },
  ],
  ['an interface with no version', { supportedInterfaces: [offer(A)] }, { '1.0': A }],
  ["an interface with the card's version", { protocolVersion: '0.3.0', supportedInterfaces: [offer(A)] }, { 0.3: A }],
  ['an interface with its own', { protocolVersion: '0.3', supportedInterfaces: [offer(A, '1.0.1')] }, { '1.0': A }],
  ['0.2, which counts as 0.3', { supportedInterfaces: [offer(A, '0.2.6')] }, { 0.3: A }],
  ['an endpoint for each version', { url: A, supportedInterfaces: [offer(B, '1.0')] }, { 0.3: A, '1.0': B }],
  ['several, best first', { supportedInterfaces: [offer(B, '1.0', 'GRPC'), offer(A), offer(B)] }, { '1.0': A }],
  [
    'snake_case keys',
    { supported_interfaces: [{ url: A, protocol_binding: 'jsonrpc', protocol_version: '0.3' }] },
    { 0.3: A },
  ],
  ['nulls', { url: null, additionalInterfaces: null, supportedInterfaces: [null, offer(A, null)] }, { '1.0': A }],
])('a card is read from %s', (_, card, endpoints) => {
  expect(endpointsOf(readCard(card))).toEqual(endpoints);
});

test.each([
  [[{ url: A }], 'not a JSON object'],
  [null, 'not a JSON object'],
  [{ name: 'Nothing' }, 'no url and no supportedInterfaces'],
  [{ url: A, preferred_transport: 'GRPC' }, 'offers GRPC'],
  [{ supportedInterfaces: [offer(A, '1.0', 'HTTP+JSON'), offer(A, '2.0')] }, 'offers HTTP+JSON, JSON-RPC for A2A 2.0'],
  [{ url: 'wss://a.example' }, 'no http(s) URL'],
  [{ url: '/rpc' }, 'no http(s) URL'],
  [{ url: 'https://user:pass@a.example' }, 'user name or password'],
  [{ url: A, additionalInterfaces: [{ url: 'wss://user:pass@a.example', transport: 'WS' }] }, 'user name or password'],
])('%j is refused: %s', (card, problem) => {
  expect(readCard(card).left).toEqual({ type: 'CardUnusable', problem: expect.stringContaining(problem) });
});

describe("a card's text", () => {
  const limits = limitsOf(readSettings());

  test('may begin with a byte-order mark', () => {
    expect(endpointsOf(parseCard(`\ufeff{"url":"${A}"}`, limits))).toEqual({ 0.3: A });
  });

  test('must be JSON', () => {
    expect(parseCard('<html>', limits).left.type).toBe('CardUnusable');
  });

  test('is limited to a mebibyte, counted in bytes', () => {
    const text = JSON.stringify({ url: A, description: 'é'.repeat(2 ** 19) });
    expect(parseCard(text, limits).left).toMatchObject({ type: 'TooLarge', limit: 2 ** 20 });
  });
});

test('a card is shown as published but for its query values', () => {
  const card = (value) => ({
    url: `https://a.example/my agent?key=${value('one two')}`,
    description: `See ${A}?key=${value('three')} or ${B}. Questions? Just ask & wait.`,
  });
  expect(withQueriesMasked(readCard(card((secret) => secret)).right)).toEqual(card(() => '****'));
});

test.each([
  ['100 interfaces', (count) => ({ additionalInterfaces: Array(count).fill({ url: A }) }), 100],
  [
    '16 hosts',
    (count) => ({ additionalInterfaces: Array.from({ length: count - 1 }, (_, n) => ({ url: `h${n}.example:1` })) }),
    16,
  ],
  ['1000 fields', (count) => ({ provider: { ...Array(count).fill(0) } }), 1000],
  ['10000 skills', (count) => ({ skills: Array(count).fill({}) }), 10_000],
])('a card may list %s, and no more', (limit, fields, count) => {
  expect(endpointsOf(readCard({ url: A, ...fields(count) }))).toEqual({ '0.3': A });
  expect(readCard({ url: A, ...fields(count + 1) }).left.problem).toContain(`more than ${limit}`);
});
