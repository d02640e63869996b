import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../../support/gateway.js';
import { newStore } from '../../support/stores.js';
import { copyTarget, failed, refusal, run, succeeded, usedInstallation } from '../storage/used.js';

async function moduleOf(text) {
  const { dataDir, drop } = await newStore('sqlite');
  onTestFinished(drop);
  writeFileSync(join(dataDir, 'my adapters.mjs'), text);
  return join(dataDir, 'my adapters.mjs');
}

/** The example's event store, in a module that would keep the process alive unless it were closed. */
const OWN_EVENTS = `${ts.transpile(readFileSync('examples/library/file-events.ts', 'utf8'), { target: 'esnext' })}
  const timer = setInterval(() => {}, 1000);
  export default { eventStore: fileEvents(import.meta.filename + '.jsonl') };
  export const close = () => clearInterval(timer);`;

test("an installation moves to an event store of one's own, which the server and offline commands then use", async () => {
  const [used, adapters] = [await usedInstallation(), await moduleOf(OWN_EVENTS)];
  const { target, args } = await copyTarget(used.store, 'sqlite');
  onTestFinished(() => Promise.all([used.stop(), target.drop()]));
  expect(succeeded(await run(used.store, [...args, '--to-adapters', adapters]))).toContain('--data-dir and --adapters');
  expect(await refusal(target.env)).toContain('event store');

  const gateway = await startProcess({ store: target, flags: { adapters } });
  onTestFinished(() => gateway.kill());
  await used.expectAllServedBy(gateway);
  expect(await gateway.kill('SIGTERM')).toBe(0);

  succeeded(await run(target, ['recover', '--user', 'rescuer'], { GATEHOUSE_ADAPTERS: adapters }));
  expect(readFileSync(`${adapters}.jsonl`, 'utf8')).toContain('rescuer');
  succeeded(await run(target, ['audit', 'verify', '--adapters', adapters]));
  const backup = await run(target, ['backup', join(target.dataDir, 'backup')]);
  expect(succeeded(backup)).toContain('The eventStore is outside the data directory');
}, 180_000);

test.each([
  ['throw new Error("no database")', 'cannot be loaded: no database'],
  ['export const eventStore = {}', 'as its default export'],
  ['export default { eventstore: {} }', 'no adapter named eventstore'],
])('a module that is wrong ends the command with one line: %s', async (text, words) => {
  const store = await newStore('sqlite');
  onTestFinished(store.drop);
  expect(failed(await run(store, ['serve', '--port', '0', '--adapters', await moduleOf(text)]))).toContain(words);
});
