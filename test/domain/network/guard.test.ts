import { describe, expect, test } from 'vitest';
import { guardAdvice, hostPortOf, NetworkGuard, readAllowance } from '../../../src/domain/network/guard.js';

// The guard is a pure function: nothing here is looked up or dialled.
const guardWith = (...entries) =>
  new NetworkGuard(
    entries.map((entry) => readAllowance(entry).right),
    'acme/prod',
  );
const AGENT = 'agent.example:443';

describe('by default', () => {
  test.each(['8.8.8.8', '172.15.255.255', '172.32.0.0', '100.128.0.0', '2606:4700::1111', '::ffff:8.8.8.8'])(
    'the public address %s passes',
    (address) => expect(guardWith().permits(AGENT, address)).toBe(true),
  );

  test.each([
    ['unspecified', ['0.0.0.0', '0.1.2.3', '::']],
    ['loopback', ['127.0.0.1', '127.255.255.254', '::1']],
    ['private', ['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1', 'fc00::1', 'fec0::1']],
    ['link-local', ['169.254.0.1', 'fe80::1', 'fe80::1%eth0']],
    ['cloud metadata', ['169.254.169.254', '100.100.100.200', '168.63.129.16', '192.0.0.192', 'fd00:ec2::254']],
    ['carrier-grade NAT', ['100.64.0.1', '100.127.255.255']],
    ['multicast and broadcast', ['224.0.0.1', '255.255.255.255', 'ff02::1']],
    ['reserved', ['240.0.0.1', '198.18.0.1', '192.0.2.1', '203.0.113.1', '2001:db8::1', '100::1', '4000::1']],
    ['IPv4 in IPv6', ['::ffff:127.0.0.1', '::ffff:a00:1', '::7f00:1', '64:ff9b::a00:1', '2002:a00:1::', '2001::1']],
    ['unreadable', ['', 'agent.example']],
  ])('%s addresses are refused', (_, addresses) => {
    expect(addresses.filter((address) => guardWith().permits(AGENT, address))).toEqual([]);
  });
});

describe('an allowance', () => {
  test('of a range opens that range only', () => {
    const guard = guardWith('10.1.0.0/16', 'fd00::/8', '192.168.0.5');
    const inside = ['10.1.255.1', '::ffff:10.1.0.1', 'fd12::1', '192.168.0.5'];
    const outside = ['10.2.0.1', 'fc00::1', '192.168.0.6'];
    expect([...inside, ...outside].filter((address) => guard.permits(AGENT, address))).toEqual(inside);
  });

  test('of a host and port opens them as the URL writes them', () => {
    const permits = (url) => guardWith('Agent.internal:443').permits(hostPortOf(new URL(url)), '10.0.0.5');
    expect(permits('https://agent.internal/rpc')).toBe(true);
    expect(['http://agent.internal', 'https://x.agent.internal', 'https://10.0.0.5'].filter(permits)).toEqual([]);
  });

  test('for a named tenant opens nothing to others', () => {
    expect(guardWith('acme/prod=10.0.0.0/8').permits(AGENT, '10.0.0.5')).toBe(true);
    expect(guardWith('acme/test=10.0.0.0/8', `globex/prod=${AGENT}`).permits(AGENT, '10.0.0.5')).toBe(false);
  });

  test.each(['10/8', '10.0.0.0/33', 'agent.internal', '*:80', 'http://agent.internal:80', 'prod=10.0.0.0/8', ''])(
    'cannot be "%s"',
    (entry) => expect(readAllowance(entry).left).toContain('neither a CIDR range nor host:port'),
  );

  test.each(['http://10.0.0.5', 'https://agent.internal', 'http://[fd00::1]:9000', 'http://localhost:8080'])(
    'copied from the advice on %s cures its refusal',
    (text) => {
      const url = new URL(text);
      const [, entry] = /--allow-private (\S+)$/.exec(guardAdvice(hostPortOf(url)));
      expect([guardWith().plainlyRefuses(url), guardWith(entry).plainlyRefuses(url)]).toEqual([true, false]);
    },
  );
});

test.each([
  ['http://2130706433', true],
  ['http://0x7f.1', true],
  ['http://app.localhost.', true],
  ['http://weather:8080', true],
  ['http://agent.team.svc.cluster.local', true],
  ['https://agent.example', false],
  ['https://8.8.8.8', false],
])('whether %s is plainly private: %s', (url, expected) => {
  expect(guardWith().plainlyRefuses(new URL(url))).toBe(expected);
});
