import { expect, test } from 'vitest';
import { isUnder, masked, readUrl } from '../../../src/domain/network/address.js';

test.each([
  'https://user:hunter2@agent.example',
  'https://hunter2@agent.example',
  'https://:hunter2@agent.example',
  'ftp://agent.example/hunter2',
  'agent.example/hunter2',
  '/hunter2',
])('%s is refused by the name of its field, and not echoed', (text) => {
  const { problem } = readUrl('agentCardUrl', text).left;
  expect(problem).toMatch(/^agentCardUrl must/);
  expect(problem).not.toContain('hunter2');
});

test.each([
  ['?key=hunter2&v=1', '?key=****&v=****'],
  ['?hunter2', '?****'],
  ['?aHVudGVyMg==', '?****'],
  ['?key=a=b?c', '?key=****'],
  ['#hunter2', ''],
])('the end %s of a URL is shown as "%s"', (given, shown) => {
  expect(masked(new URL(`https://agent.example/rpc${given}`))).toBe(`https://agent.example/rpc${shown}`);
});

test.each([
  ['https://HOST.example:443/gateway', true],
  ['https://host.example//gateway/x', true],
  ['https://host.example/other/../gateway/x', true],
  ['https://host.example/gateway-two', false],
  ['https://host.example:8443/gateway', false],
])('whether %s lies under https://host.example/gateway: %s', (url, expected) => {
  expect(isUnder(new URL(url), new URL('https://host.example/gateway'))).toBe(expected);
});
