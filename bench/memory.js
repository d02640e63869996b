import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'undici';
import { table } from './compare.js';
import { load, optionsFor } from './load.js';
import { HUGE_REPLY_MB, send, trigger } from './payloads.js';
import { residentBytes } from './processes.js';

const IDLE_STREAMS = 5000;

async function idleStreams(subject) {
  const before = residentBytes(subject.pid);
  const clients = Array.from({ length: IDLE_STREAMS }, () => new Client(subject.origin));
  for (const [turn, client] of clients.entries()) {
    const { body } = await client.request(optionsFor(subject, trigger('idle'), turn));
    const { value } = await body[Symbol.asyncIterator]().next();
    if (!value.includes('waiting')) throw new Error(`A stream began with ${value}`);
  }
  await sleep(2000);
  const each = (residentBytes(subject.pid) - before) / IDLE_STREAMS;
  await Promise.all(clients.map((client) => client.destroy()));
  return each;
}

async function slowReader(subject) {
  const before = residentBytes(subject.pid);
  const client = new Client(subject.origin);
  const { body } = await client.request(optionsFor(subject, trigger('huge'), 0));
  let [received, peak] = [0, before];
  await sleep(2000);
  for await (const chunk of body) {
    received += chunk.length;
    peak = Math.max(peak, residentBytes(subject.pid));
    await sleep(1);
  }
  await client.close();
  if (received < HUGE_REPLY_MB * 1e6) throw new Error(`Only ${received} bytes arrived`);
  return peak - before;
}

/** Each figure is from a newly started process, so that no heap is left over from other work for it to hide in. */
export async function memory(gatehouse) {
  const afresh = async (measure) => {
    await gatehouse.stop();
    await gatehouse.start();
    await load(gatehouse, send(), { connections: 8, count: gatehouse.paths.length });
    return measure(gatehouse);
  };
  const row = table('Growth of resident memory', ['Work', 'Gatehouse']);
  row([`Each of ${IDLE_STREAMS} idle streams`, `${((await afresh(idleStreams)) / 1e3).toFixed(1)} KB`]);
  row([`A ${HUGE_REPLY_MB} MB reply to a slow reader, id last`, `${((await afresh(slowReader)) / 1e6).toFixed(1)} MB`]);
}
