import { join } from 'node:path';
import { median, milliseconds, table, whole } from './compare.js';
import { auditBesideCalls } from './live-audit.js';
import { lengthenHistory } from './long-history.js';
import { cpuSeconds, here, residentBytes, runToEnd } from './processes.js';
import { startGatehouse } from './subjects.js';

const LONGEST = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const SIZES = [10_000, LONGEST];

const PAGES = [
  ['History', () => '/history'],
  ['History of a subject', ({ subjectId }) => `/history?subjectId=${subjectId}&limit=5`],
  ['History of an actor', ({ actor }) => `/history?actorId=${actor.id}&limit=5`],
  ['History of a type', () => '/history?type=TokenRevoked'],
  ['History from a time', ({ at }) => `/history?from=${at}&limit=5`],
  ['Newest changes, with their values from before', () => '/history?order=newest'],
  ["A folder's newest changes", ({ folderKey }) => `/folders/${folderKey}/history?order=newest`],
  ["A folder's, of a rare type", ({ folderKey }) => `/folders/${folderKey}/history?type=FolderCreated`],
  [
    "A folder's, of an actor and a type",
    ({ folderKey, actor }) =>
      `/folders/${folderKey}/history?actorId=${actor.id}&type=HeadersChanged&order=newest&limit=1`,
  ],
  [
    "An agent's newest changes",
    ({ folderKey, subjectId }) => `/folders/${folderKey}/agents/${subjectId}/history?order=newest&limit=5`,
  ],
];

const shown = (runs) => {
  const [seconds, cpu, bytes] = ['seconds', 'cpu', 'bytes'].map((name) => median(runs.map((run) => run[name])));
  return `${seconds.toFixed(1)} s, ${cpu.toFixed(1)} CPU-s, ${whole(bytes / 1e6)} MB`;
};

async function replay(subject) {
  const seconds = (await milliseconds(subject.start, 1)) / 1000;
  const run = { seconds, cpu: cpuSeconds(subject.pid), bytes: residentBytes(subject.pid, 'VmHWM') };
  await subject.stop();
  return run;
}

async function pageTimes(subject, since) {
  await subject.start();
  const [event] = (await subject.api('GET', `/history?type=DescriptionChanged&from=${since}&limit=1`)).items;
  const times = [];
  for (const [, pathOf] of PAGES) times.push(await milliseconds(() => subject.api('GET', pathOf(event)), 101));
  await subject.stop();
  return times;
}

/** Sets verification and replay against a program that only reads and parses the same rows. Each is a whole process. */
export async function history(agent, { rounds }) {
  const subject = await startGatehouse(agent);
  await subject.stop();
  const read = () => runToEnd([here('peers/read-rows.js'), join(subject.dataDir, 'events.db')], / events/);
  const verify = () =>
    runToEnd([here('../bin/gatehouse.js'), 'audit', 'verify', '--data-dir', subject.dataDir], /is whole/);

  const row = table('Time and peak memory', [
    'Events',
    'Read and parse',
    'Verify',
    'Verify ÷ read',
    'Start, with replay',
    'Start ÷ read',
  ]);
  const pages = [];
  for (const size of SIZES) {
    const since = new Date().toISOString();
    await lengthenHistory(subject, size);
    const [reads, verifies, replays] = [[], [], []];
    for (let round = 0; round < Math.min(rounds, 3); round++) {
      reads.push(await read());
      verifies.push(await verify());
      replays.push(await replay(subject));
    }
    const ratio = (runs) =>
      ['seconds', 'cpu']
        .map((name) => `${median(runs.map((run, n) => run[name] / reads[n][name])).toFixed(1)}×`)
        .join(', ');
    row([whole(size), shown(reads), shown(verifies), ratio(verifies), shown(replays), ratio(replays)]);
    pages.push(await pageTimes(subject, since));
  }

  const page = table('Median milliseconds for a page', ['List', ...SIZES.map((size) => `${whole(size)} events`)]);
  PAGES.forEach(([title], n) => page([title, ...pages.map((times) => times[n].toFixed(2))]));

  const { file, key } = await auditBesideCalls(subject, LONGEST);
  const offline = table(`An export of ${whole(LONGEST)} events`, [
    'Command',
    'Time and peak memory',
    '÷ read and parse',
  ]);
  const baseline = await read();
  for (const [command, expected] of [
    ['verify', /is whole/],
    ['replay', /^KIND /m],
  ]) {
    const run = await runToEnd(
      [here('../bin/gatehouse.js'), 'audit', command, '--file', file, '--public-key', key],
      expected,
    );
    offline([`audit ${command} --file`, shown([run]), `${(run.cpu / baseline.cpu).toFixed(1)}× the CPU`]);
  }
}
