import { expect, test } from 'vitest';
import { nextHops } from '../../../src/domain/network/hops.js';

test('a request that has passed through others gains our id', () => {
  expect(nextHops(undefined, 'us')).toBe('us');
  expect(nextHops('a, b,c,d,e,f,g', 'us')).toBe('a,b,c,d,e,f,g,us');
});

test.each(['us', 'a, US', 'a,b,c,d,e,f,g,h', '', 'a,,b', 'a b'])('the marker "%s" may be a loop', (marker) => {
  expect(nextHops(marker, 'us')).toBeUndefined();
});
