import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { describe, test } from 'vitest';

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

export async function newDatabase(options = '') {
  const name = `gatehouse_test_${randomBytes(8).toString('hex')}`;
  await query(SERVER, `CREATE DATABASE ${name} ${options}`);
  const url = Object.assign(new URL(SERVER), { pathname: name }).href;
  return { url, drop: () => query(SERVER, `DROP DATABASE ${name} WITH (FORCE)`) };
}
