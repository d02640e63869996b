import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { median, table, whole } from './compare.js';
import { mixedTraffic, startPeers } from './faults/mixed-traffic.js';
import { startProbedGateway } from './faults/probed-gateway.js';
import { residentBytes } from './processes.js';

// Runs mixed traffic and faults through one gateway, and fails unless that is as it was before them.

const SAMPLES = 20;
/** From the third quarter to the last. The caches fill in the first two. */
const MAX_GROWTH_MB = { heap: 5, buffers: 5, resident: 30 };
/** Longer than an idle connection is kept. */
const REST_SECONDS = 100;

const { values: options } = parseArgs({
  options: { minutes: { type: 'string', default: '20' }, sabotage: { type: 'boolean' } },
});
const duration = Number(options.minutes) * 60_000;
setTimeout(() => (console.log('The soak has not ended by itself'), process.exit(1)), duration + 300_000);

const peers = await startPeers();
const timeouts = ['CONNECT', 'FIRST_BYTE', 'IDLE', 'REQUEST'].map((name) => [`GATEHOUSE_${name}_TIMEOUT`, '5s']);
const gateway = await startProbedGateway(peers, { tokens: 20, env: Object.fromEntries(timeouts) });
const traffic = await mixedTraffic(gateway, peers);
let bugs = 0;
for (const output of [gateway.child.stdout, gateway.child.stderr])
  output.on('data', (text) => /"level":50|Warning/.test(text) && ++bugs < 10 && console.log(String(text)));

/** Its TCP sockets but the one that it listens on, in whatever state. */
function sockets() {
  const [, ...rows] = readFileSync(`/proc/${gateway.pid}/net/tcp`, 'utf8').trim().split('\n');
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((cells) => cells[3] === '0A');
  const unix = readFileSync(`/proc/${gateway.pid}/net/unix`, 'utf8').split(/\s+/);
  const others = new Set([...listening.map((cells) => cells[9]), ...unix]);
  return readdirSync(`/proc/${gateway.pid}/fd`).filter((fd) => {
    try {
      const [, inode] = /^socket:\[(\d+)/.exec(readlinkSync(`/proc/${gateway.pid}/fd/${fd}`)) ?? [];
      return inode !== undefined && !others.has(inode);
    } catch {
      return false; // It was closed meanwhile.
    }
  }).length;
}

const stopping = new AbortController();
const done = {};
let wrong = 0;
const workers = Object.entries(traffic).flatMap(([kind, [count, pauseMs, work]]) =>
  Array.from({ length: count }, async () => {
    while (!stopping.signal.aborted) {
      const [came, due] = await work().catch((error) => [error.cause ?? error, 'an answer']);
      if (came !== due && ++wrong <= 20) console.error(`${kind}: ${came}, in place of ${due}`);
      done[kind] = (done[kind] ?? 0) + 1;
      await sleep(pauseMs, undefined, { signal: AbortSignal.any([stopping.signal]) }).catch(() => {});
    }
  }),
);

const row = table('After a full collection, in MB', ['Minute', 'Heap', 'Buffers', 'Resident', 'Sockets']);
const samples = [];
for (let sample = 1; sample <= SAMPLES; sample++) {
  await sleep(duration / SAMPLES);
  if (options.sabotage && sample === SAMPLES * 0.8) await gateway.probe('sabotage', new URL(peers.origin).port);
  const { heapUsed, external } = await gateway.probe('memory');
  samples.push({ heap: heapUsed / 1e6, buffers: external / 1e6, resident: residentBytes(gateway.pid) / 1e6 });
  const minute = ((sample * duration) / SAMPLES / 60_000).toFixed(1);
  row([minute, ...Object.values(samples.at(-1)).map((size) => size.toFixed(1)), sockets()]);
}
stopping.abort();
await Promise.all(workers);

const { openCalls } = await gateway.api('GET', '/status');
const { ok, events } = await gateway.api('POST', '/audit/verify', {});
for (let second = 0; second < REST_SECONDS && sockets() > 0; second++) await sleep(1000);

const counts = Object.entries(done).map(([kind, count]) => `${whole(count)} ${kind}`);
console.log(`\n${counts.join(', ')}; ${whole(events)} events.`);
const quarter = (n, what) =>
  median(samples.slice(((n - 1) * SAMPLES) / 4, (n * SAMPLES) / 4).map((each) => each[what]));
const checks = [
  ...Object.entries(MAX_GROWTH_MB).map(([what, most]) => [
    `Growth of ${what}, MB`,
    quarter(4, what) - quarter(3, what),
    most,
  ]),
  ['Sockets left', sockets(), 0],
  ['Calls left open', openCalls, 0],
  ['Unhandled rejections', await gateway.probe('rejections'), 0],
  ['Errors and warnings in the log', bugs, 0],
  ['Wrong answers', wrong, 0],
  ['Faults in the history', Number(!ok), 0],
];
const verdict = table('At the end', ['', 'Found', 'At most']);
for (const [what, found, most] of checks) verdict([what, Math.round(found * 10) / 10, most]);
process.exit(checks.every(([, found, most]) => found <= most) ? 0 : 1);
