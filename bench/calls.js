import { randomUUID } from 'node:crypto';
import { Client } from 'undici';
import { compare, median, table, whole } from './compare.js';
import { optionsFor } from './load.js';
import { readCard, send, trigger } from './payloads.js';

const ROWS = [
  ['Small call', 32, () => send()],
  ['Small call, A2A 1.0', 32, () => send({ version: '1.0' })],
  ['Small call that chooses its context', 32, () => send({ contextOf: () => randomUUID() })],
  ['Small call in a context that it owns', 32, () => send({ contextOf: (caller) => `context-of-${caller}` })],
  ['Small call, 512 connections', 512, () => send()],
  ['Small call, 1 connection', 1, () => send()],
  ['20 KB of prose', 32, () => send({ content: 'prose', bytes: 20e3 })],
  ['20 KB of table rows', 32, () => send({ content: 'table', bytes: 20e3 })],
  ['5 MB file', 4, () => send({ content: 'file', bytes: 5e6 })],
  ['5 MB of prose', 4, () => send({ content: 'prose', bytes: 5e6 })],
  ['5 MB of table rows', 4, () => send({ content: 'table', bytes: 5e6 })],
  ['SSE events, in bursts', 32, () => trigger('burst')],
  ['SSE events, 5 ms apart', 128, () => trigger('paced')],
  ['Served card', 32, () => readCard],
];

/** How long after the agent wrote each event the caller had it. */
async function eventDelay(subject) {
  const client = new Client(subject.origin);
  const delays = [];
  for (let turn = 0; turn < 10; turn++) {
    for await (const chunk of (await client.request(optionsFor(subject, trigger('paced'), turn))).body) {
      const now = process.hrtime.bigint();
      for (const [, sent] of chunk.toString().matchAll(/sent at (\d+)/g)) delays.push(Number(now - BigInt(sent)) / 1e6);
    }
  }
  await client.close();
  return median(delays);
}

/** The first subject is set against the second. */
export async function calls(subjects, { only, ...timing }) {
  const names = subjects.map(({ name }) => name);
  const row = table('Calls (or events) per CPU-second', ['Work', ...names, `${names[0]} ÷ ${names[1]}`]);
  let latencies;
  for (const [title, connections, kind] of ROWS.filter(([title]) => only.test(title))) {
    const results = await compare(subjects, kind(), { connections, ...timing });
    row([title, ...results.map(({ rate }) => whole(rate)), `${(1 / results[1].ratio).toFixed(2)}×`]);
    if (connections === 1) latencies = results.map(({ latency }) => latency);
  }
  if (!latencies) return;

  const delays = [];
  for (const subject of subjects) delays.push(await eventDelay(subject));
  const timed = table('Median milliseconds, at one connection', ['', ...names]);
  timed(['Small call', ...latencies.map((ms) => ms.toFixed(3))]);
  timed(['SSE event, agent to caller', ...delays.map((ms) => ms.toFixed(3))]);
}
