import { validateHeaderName, validateHeaderValue } from 'node:http';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { continueTrace } from '../../src/application/traces/trace-context.js';
import { readUrl, masked } from '../../src/domain/network/address.js';
import { nextHops } from '../../src/domain/network/hops.js';
import { readHeaders } from '../../src/domain/remote-agent/headers.js';
import { seeded } from '../support/json-spellings.js';
import { scratched } from './damage.js';

const from = (...texts) => scratched(fc.constantFrom(...texts));
const check = (input, predicate) => fc.assert(fc.property(input, predicate), seeded(2000));

test('a header that is accepted can be sent, and shows none of its secret', () => {
  const values = from('Bearer hidden', '%ASSETS/Key% hidden', 'key=%ASSETS/a%;%ASSETS/b%');
  check(fc.record({ name: from('X-Api-Key', 'Authorization', ' Host'), value: values }), (given) => {
    for (const header of readHeaders([given], { maxHeaders: 1, maxHeaderBytes: 100 }).right ?? []) {
      validateHeaderName(header.name);
      validateHeaderValue(header.name, header.value?.reveal() ?? '');
      expect(header.name).not.toMatch(/^host$/i);
      expect(JSON.stringify(header)).not.toContain('hidden');
    }
  });
});

test('a damaged traceparent gives a sound trace id', () =>
  check(from(`00-${'a'.repeat(32)}-${'1'.repeat(16)}-01`), (header) => {
    expect(continueTrace(header).traceId).toMatch(/^[\da-f]{32}$/);
  }));

test('a damaged loop marker is refused, or passed on as a list of ids with our own only at its end', () => {
  const [own, other] = ['a', 'b'].map((digit) => `${digit.repeat(8)}-1111-4111-8111-${digit.repeat(12)}`);
  check(from(other, `${other}, ${own}`, `${other},${other}`), (marker) => {
    expect(nextHops(marker, own) ?? own).toMatch(new RegExp(`^((?!${own},)[\\w-]+,)*${own}$`));
  });
});

test('a URL that is accepted is http or https, and is shown with neither a password nor a query value', () =>
  check(from('https://agent.example/rpc?key=hidden&hidden', 'http://ada:hidden@agent.example/'), (text) => {
    const { right: url } = readUrl('url', text);
    if (!url) return;
    expect([url.protocol, url.password]).toEqual([expect.stringMatching(/^https?:$/), '']);
    expect(new URL(masked(url)).search).not.toMatch(/=hidden|hidden$/);
  }));
