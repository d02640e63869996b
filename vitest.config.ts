import { spawnSync } from 'node:child_process';
import { defineConfig } from 'vitest/config';

/** The end-to-end tests that depend on the store, which run once on each. */
const ON_EACH_STORE = [
  'test/e2e/{call,task}-*.test.ts',
  'test/e2e/{agent-failures,crash,first-call,history,official-clients}.test.ts',
  'test/e2e/audit/{export,time-travel}.test.ts',
  'test/e2e/{access,cards,credentials,inbound,remote-agent}/*.test.ts',
];

/** Cards, refresh, streaming, credentials, guardrails and task privacy, which run once more with each agent behind a relay. */
const THROUGH_A_RELAY = [
  'test/e2e/cards/{served-cards,public-url}.test.ts',
  'test/e2e/remote-agent/{card-fetch,refresh}.test.ts',
  'test/e2e/call-{streams,bytes,endings}.test.ts',
  'test/e2e/credentials/{assets,choice,external,markers,no-way,side-doors,states,streams,tokens}.test.ts',
  'test/e2e/guardrails/{calls,services}.test.ts',
  'test/e2e/task-*.test.ts',
];

/** Those on each store, the console and more, which run once more on two nodes, behind nginx under a path. */
const ON_TWO_NODES = [
  ...ON_EACH_STORE,
  'test/e2e/{console,configuration,diagnosis}/*.test.ts',
  'test/e2e/guardrails/{calls,cli,services}.test.ts',
  'test/e2e/cli-{access,agents,call,credentials}.test.ts',
  // These limits are each node's own, and are tried on its own sockets.
  '!test/e2e/call-limits.test.ts',
];

const project = (name, include, env) => ({ test: { name, include, env, testTimeout: 60_000, hookTimeout: 60_000 } });
const on = (store, include) => project(store, include, { GATEHOUSE_TEST_STORE: store });

const hasPostgres = Boolean(process.env.GATEHOUSE_TEST_POSTGRES);
const hasNginx = !spawnSync('nginx', ['-v']).error;

export default defineConfig({
  test: {
    // Most tests spend their time waiting for a process to start, so no core is kept free.
    maxWorkers: '100%',
    silent: 'passed-only',
    globalSetup: 'test/support/name-skipped-suites.ts',
    projects: [
      on('sqlite', ['test/**/*.test.ts']),
      project('relay', THROUGH_A_RELAY, { GATEHOUSE_TEST_STORE: 'sqlite', GATEHOUSE_TEST_ROUTE: 'relay' }),
      on('eventstoredb', ON_EACH_STORE),
      ...(hasPostgres ? [on('postgres', ON_EACH_STORE)] : []),
      ...(hasPostgres && hasNginx
        ? [project('nodes', ON_TWO_NODES, { GATEHOUSE_TEST_STORE: 'postgres', GATEHOUSE_TEST_NODES: '2' })]
        : []),
    ],
  },
});
