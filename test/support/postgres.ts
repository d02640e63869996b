import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { describe, onTestFinished, test } from 'vitest';

/** A server on which the tests may create and drop databases. */
const SERVER = process.env.GATEHOUSE_TEST_POSTGRES;

/** Declares the suite if there is a server for it. */
export const withPostgres = (name, suite) =>
  SERVER ? describe(name, suite) : test.skip(`${name} (GATEHOUSE_TEST_POSTGRES names no server)`);

export async function query(url, text, values = undefined) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function newDatabase(options = '', server = SERVER) {
  const name = `gatehouse_test_${randomBytes(8).toString('hex')}`;
  await query(server, `CREATE DATABASE ${name} ${options}`);
  const url = Object.assign(new URL(server), { pathname: name }).href;
  return { url, drop: () => query(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** A server of the test's own, which it may crash. */
export async function startOwnServer() {
  const script = join(import.meta.dirname, '../../scripts/with-postgres.sh');
  const keeper = spawn(script, ['sh', '-c', 'echo $GATEHOUSE_TEST_POSTGRES; cat'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(keeper, 'exit');
  onTestFinished(() => (keeper.stdin.end(), ended));
  const url = String((await once(keeper.stdout, 'data'))[0]).trim();
  const [{ bin, data }] = await query(
    url,
    `SELECT setting AS bin, current_setting('data_directory') AS data FROM pg_config WHERE name = 'BINDIR'`,
  );
  // PostgreSQL does not run as root.
  const [command, ...args] = [
    ...(process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--'] : []),
    join(bin, 'pg_ctl'),
    '-D',
    data,
  ];
  const control = (...more) => promisify(execFile)(command, [...args, ...more], { cwd: '/' });
  // Unlike `start`, `restart` uses the options that it last ran with.
  return {
    url,
    crash: () => control('-m', 'immediate', 'stop'),
    start: () => control('-l', join(data, 'log'), 'restart'),
  };
}
