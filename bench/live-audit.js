import { createWriteStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { table, whole } from './compare.js';
import { load } from './load.js';
import { send } from './payloads.js';
import { residentBytes, scratch } from './processes.js';

/** Makes one call after another for as long as the work takes. */
async function beside(subject, work) {
  const [start, before, latencies] = [performance.now(), residentBytes(subject.pid), []];
  let [seconds, most] = [undefined, before];
  const done = work().finally(() => (seconds = (performance.now() - start) / 1000));
  const calling = async () => {
    while (seconds === undefined) {
      latencies.push(...(await load(subject, send(), { connections: 1, seconds: 0.25 })).latencies);
      most = Math.max(most, residentBytes(subject.pid));
    }
  };
  await Promise.all([done, calling()]);
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.floor((latencies.length - 1) * share)].toFixed(1);
  return [seconds.toFixed(1), at(0.5), at(0.99), at(1), whole((most - before) / 1e6)];
}

/** What an auditor's long requests cost the calls beside them. It leaves an export and its key, and says where. */
export async function auditBesideCalls(subject, events) {
  await subject.start();
  const { id } = await subject.api('POST', '/users', { name: 'auditor' });
  await subject.api('PUT', `/members/${id}`, { roles: ['Auditor'] });
  const { token } = await subject.api('POST', `/users/${id}/tokens`, { name: 'bench' });
  const [file, key] = [join(scratch, 'export.jsonl'), join(scratch, 'key.pem')];
  writeFileSync(key, (await subject.api('GET', '/audit/public-key')).publicKey);

  async function download(format, to) {
    const url = `${subject.origin}/default/default/api/v1/audit/export?format=${format}`;
    const { statusCode, body } = await request(url, { headers: { authorization: `Bearer ${token}` } });
    if (statusCode !== 200) throw new Error(`The export was refused: ${await body.text()}`);
    await pipeline(body, createWriteStream(to));
  }
  async function verify() {
    const { ok, problem } = await subject.api('POST', '/audit/verify');
    if (!ok) throw new Error(problem);
  }
  const atOnce = (count, work) => () => Promise.all(Array.from({ length: count }, work));

  await load(subject, send(), { connections: 8, seconds: 3 });
  const row = table(`Calls on one connection, beside an audit of ${whole(events)} events`, [
    'Beside',
    'Its seconds',
    'Median call, ms',
    '99th percentile',
    'Slowest',
    'Growth, MB',
  ]);
  for (const [title, work] of [
    ['nothing', () => sleep(2000)],
    ['a verification', verify],
    ['50 verifications at once', atOnce(50, verify)],
    ['an export', () => download('jsonl', file)],
    ['an export as CSV', () => download('csv', '/dev/null')],
    ['4 exports at once', atOnce(4, () => download('jsonl', '/dev/null'))],
  ])
    row([title, ...(await beside(subject, work))]);
  await subject.stop();
  return { file, key };
}
