import { spawnSync } from 'node:child_process';
import { hasBrowser, onPath } from './browser.js';
import { hasNamespaces } from './namespaces.js';
import { canMount } from './small-disk.js';

const { env } = process;

const OPTIONAL = [
  ['The suites on PostgreSQL', env.GATEHOUSE_TEST_POSTGRES, 'GATEHOUSE_TEST_POSTGRES names no server'],
  ['The suites on a real Vault', !spawnSync('vault', ['version']).error, 'vault is not on the PATH'],
  ['The checks of the metrics by promtool', !spawnSync('promtool', ['--version']).error, 'it is not on the PATH'],
  ['The tests of the relay in network namespaces', hasNamespaces(), 'they need root, ip and nginx'],
  ['The tests on a small disk', canMount, 'they need the right to mount one'],
  ['The tests of failing writes', onPath('prlimit'), 'prlimit is not on the PATH'],
  ['The tests of the console', hasBrowser, 'chromium is not on the PATH, and GATEHOUSE_TEST_CHROMIUM names none'],
  ['The suites behind nginx, on two nodes and of the console,', onPath('nginx'), 'it is not on the PATH'],
  ['The public cards', env.GATEHOUSE_TEST_CARDS, 'GATEHOUSE_TEST_CARDS names no folder of them'],
];

/** Reporters count skipped tests without naming them. This runs after the last test. */
export function teardown() {
  for (const [suites, isSupplied, cause] of OPTIONAL)
    if (!isSupplied) console.error(`${suites} were skipped: ${cause}.`);
  if (!env.GATEHOUSE_TEST_ESDB) console.error('EventStoreDB was a double: GATEHOUSE_TEST_ESDB names no real server.');
}
