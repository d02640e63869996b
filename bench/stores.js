import { randomBytes, randomUUID } from 'node:crypto';
import pg from 'pg';
import { compare, milliseconds, table, whole } from './compare.js';
import { load } from './load.js';
import { send } from './payloads.js';
import { cpuSeconds } from './processes.js';
import { startGatehouse } from './subjects.js';

const ROWS = [
  ['Small call', 32, () => send()],
  ['Small call in a context that it owns', 32, () => send({ contextOf: (caller) => `context-of-${caller}` })],
  ['Small call, 1 connection', 1, () => send()],
];
const SAMPLE = 20_000;

/** What the server's processes spend on a call. Undefined unless they run on this machine. */
async function serverMicros(client, subject) {
  const spent = async () => {
    const { rows } = await client.query('SELECT pid FROM pg_stat_activity');
    return new Map(rows.map(({ pid }) => [pid, cpuSeconds(pid)]));
  };
  try {
    const before = await spent();
    await load(subject, send(), { connections: 32, count: SAMPLE });
    await subject.api('GET', '/traces?limit=1');
    return [...(await spent())].reduce((sum, [pid, cpu]) => sum + cpu - (before.get(pid) ?? 0), 0) * (1e6 / SAMPLE);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
}

/** The same calls on SQLite and on PostgreSQL, in a database of its own on that server. */
export async function stores(agent, timing, server) {
  if (!server) return console.log('\nPostgreSQL is left out: GATEHOUSE_TEST_POSTGRES names no server');
  const [client, name] = [new pg.Client(server), `gatehouse_bench_${randomBytes(4).toString('hex')}`];
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`);
  const env = {
    GATEHOUSE_DATABASE: Object.assign(new URL(server), { pathname: name }).href,
    GATEHOUSE_MASTER_KEY: randomBytes(32).toString('base64'),
  };
  const subjects = [await startGatehouse(agent), await startGatehouse(agent, { env })];

  const row = table('The store', [
    '',
    'SQLite',
    `PostgreSQL ${(await client.query('SHOW server_version')).rows[0].server_version}`,
  ]);
  for (const [title, connections, kind] of ROWS) {
    const results = await compare(subjects, kind(), { connections, ...timing });
    row([`${title}, per CPU-second of the gateway`, ...results.map(({ rate }) => whole(rate))]);
    if (connections === 1) row(['Its median milliseconds', ...results.map(({ latency }) => latency.toFixed(2))]);
  }
  const micros = await serverMicros(client, subjects[1]);
  if (micros !== undefined)
    row(["CPU microseconds of the database's own processes for a small call", '', whole(micros)]);
  for (const [title, request] of [
    ['a change', (subject) => subject.api('POST', '/users', { name: randomUUID() })],
    ['a page of traces', (subject) => subject.api('GET', '/traces')],
    ['one trace by id', (subject) => subject.api('GET', `/traces?traceId=${randomBytes(16).toString('hex')}`)],
  ]) {
    const times = [];
    for (const subject of subjects) times.push(await milliseconds(() => request(subject), 101));
    row([`Median milliseconds for ${title}`, ...times.map((ms) => ms.toFixed(2))]);
  }

  await Promise.all(subjects.map((subject) => subject.stop()));
  await client.query(`DROP DATABASE ${name} WITH (FORCE)`);
  await client.end();
}
