import { defineConfig } from 'vitest/config';

/** The end-to-end tests that depend on the store, which run once on each. */
const ON_EACH_STORE = [
  'test/e2e/{call,task}-*.test.ts',
  'test/e2e/{agent-failures,crash,first-call,history,official-clients}.test.ts',
  'test/e2e/audit/{export,time-travel}.test.ts',
  'test/e2e/{access,cards,credentials,inbound,remote-agent}/*.test.ts',
];

const on = (store, include) => ({
  test: { name: store, include, env: { GATEHOUSE_TEST_STORE: store }, testTimeout: 60_000, hookTimeout: 60_000 },
});

const hasPostgres = Boolean(process.env.GATEHOUSE_TEST_POSTGRES);

export default defineConfig({
  test: {
    // Most tests spend their time waiting for a process to start, so no core is kept free.
    maxWorkers: '100%',
    silent: 'passed-only',
    globalSetup: 'test/support/name-skipped-suites.ts',
    projects: [
      on('sqlite', ['test/**/*.test.ts']),
      on('eventstoredb', ON_EACH_STORE),
      ...(hasPostgres ? [on('postgres', ON_EACH_STORE)] : []),
    ],
  },
});
