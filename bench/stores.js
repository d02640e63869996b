import { randomBytes, randomUUID } from 'node:crypto';
import pg from 'pg';
import { compare, milliseconds, table, whole } from './compare.js';
import { turn, withDeployments } from './inbound.js';
import { load } from './load.js';
import { send } from './payloads.js';
import { cpuSeconds } from './processes.js';
import { startGatehouse } from './subjects.js';

/** What the server's processes spend on each of so many requests. Blank unless they run on this machine. */
async function serverMicros(client, subject, kind, count) {
  const spent = async () => {
    const { rows } = await client.query('SELECT pid FROM pg_stat_activity');
    return new Map(rows.map(({ pid }) => [pid, cpuSeconds(pid)]));
  };
  try {
    const before = await spent();
    await load(subject, kind, { connections: 32, count });
    await subject.api('GET', '/traces?limit=1');
    return whole(
      [...(await spent())].reduce((sum, [pid, cpu]) => sum + cpu - (before.get(pid) ?? 0), 0) * (1e6 / count),
    );
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    return '';
  }
}

async function onPostgres(agent, client, server, name) {
  await client.query(`CREATE DATABASE ${name}`);
  const env = {
    GATEHOUSE_DATABASE: Object.assign(new URL(server), { pathname: name }).href,
    GATEHOUSE_MASTER_KEY: randomBytes(32).toString('base64'),
  };
  return startGatehouse(agent, { env });
}

/** Connections go to the two in turn, and their CPU time is added up. */
async function withSecondNode(first) {
  const second = await first.launch();
  return {
    ...first,
    origins: [first.origin, second.origin],
    pid: [first.pid, second.pid],
    stop: () => Promise.all([first.stop(), second.stop()]),
  };
}

/** The same work on SQLite, and on one and two nodes in databases of their own on that server. */
export async function stores(agent, timing, server) {
  if (!server) return console.log('\nPostgreSQL is left out: GATEHOUSE_TEST_POSTGRES names no server');
  const client = new pg.Client(server);
  await client.connect();
  const names = ['one', 'two'].map((nodes) => `gatehouse_bench_${randomBytes(4).toString('hex')}_${nodes}`);
  const remote = [
    await startGatehouse(agent),
    await onPostgres(agent, client, server, names[0]),
    await withSecondNode(await onPostgres(agent, client, server, names[1])),
  ];
  const deployed = await Promise.all(remote.map(withDeployments));

  const [{ server_version: version }] = (await client.query('SHOW server_version')).rows;
  const row = table(`The store, with PostgreSQL ${version}`, ['', 'SQLite', 'PostgreSQL', 'Two nodes']);
  for (const [title, subjects, kind, sample] of [
    ['Small calls', remote, send(), 20_000],
    ['Echo turns', deployed, turn(), 2000],
  ]) {
    const busy = await compare(subjects, kind, { connections: 32, ...timing });
    row([`${title} per CPU-second of the gateway`, ...busy.map(({ rate }) => whole(rate))]);
    row(['… per second', ...busy.map(({ perSecond }) => whole(perSecond))]);
    const micros = [''];
    for (const subject of subjects.slice(1)) micros.push(await serverMicros(client, subject, kind, sample));
    row(["… CPU microseconds of the database's own processes for each", ...micros]);
    const quiet = await compare(subjects, kind, { connections: 1, ...timing });
    row(['… median milliseconds at one connection', ...quiet.map(({ latency }) => latency.toFixed(2))]);
  }
  for (const [title, request] of [
    ['a change', (subject) => subject.api('POST', '/users', { name: randomUUID() })],
    ['a page of traces', (subject) => subject.api('GET', '/traces')],
    ['one trace by id', (subject) => subject.api('GET', `/traces?traceId=${randomBytes(16).toString('hex')}`)],
  ]) {
    const times = [];
    for (const subject of remote) times.push(await milliseconds(() => request(subject), 31));
    row([`Median milliseconds for ${title}`, ...times.map((ms) => ms.toFixed(2))]);
  }

  await Promise.all(remote.map((subject) => subject.stop()));
  for (const name of names) await client.query(`DROP DATABASE ${name} WITH (FORCE)`);
  await client.end();
}
