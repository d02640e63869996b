import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { call, codeOf, rpc } from '../../support/a2a.js';
import { anotherServer, startTokenEndpoint } from '../../support/credentials.js';
import { startGateway } from '../../support/gateway.js';
import { saying, talk } from '../../support/inbound.js';
import { query } from '../../support/postgres.js';
import { newStore } from '../../support/stores.js';
import { recordFormat } from './record-format.js';
import { onEach, run, SECRET, succeeded } from './used.js';

const FIXTURES = join(import.meta.dirname, '../../fixtures');

const toRecord = process.env.GATEHOUSE_RECORD_FORMAT;
if (toRecord) test('a format is recorded', () => recordFormat(join(FIXTURES, `format-${toRecord}`)));

async function restore(format, kind) {
  const read = (name) => readFileSync(join(FIXTURES, format, name));
  const facts = JSON.parse(read('facts.json'));
  const store = await newStore(kind);
  store.env.GATEHOUSE_MASTER_KEY = facts.masterKey;
  if (store.database) await query(store.database.url, String(gunzipSync(read('postgres.sql.gz'))));
  else
    for (const name of ['events.db', 'tasks.db', 'traces.db'])
      writeFileSync(join(store.dataDir, name), gunzipSync(read(`${name}.gz`)));
  return { store, facts };
}

onEach(['sqlite', 'postgres'], (kind) => {
  test.each(readdirSync(FIXTURES))('an installation in %s opens whole', async (format) => {
    const { store, facts } = await restore(format, kind);
    const gateway = await startGateway({ store, flags: { 'trace-retention': '36500d' } });
    onTestFinished(() => gateway.stop());
    const { tokens } = facts;
    const admin = gateway.as(tokens.admin);
    expect((await admin.get('/history')).body.items.map(({ id }) => id)).toEqual(facts.events);
    expect((await admin.get('/traces')).body.items.map(({ traceId }) => traceId)).toEqual(facts.traces);

    const body = new URLSearchParams({ grant_type: 'client_credentials', ...facts.application });
    expect((await fetch(`${gateway.url}/identity_/connect/token`, { method: 'POST', body })).status).toBe(200);

    // The servers that it was recorded with are gone, and their ports may be anyone's by now.
    const [upstream, provider] = [await anotherServer(), await startTokenEndpoint()];
    expect((await admin.patch(facts.connection, { tokenUrl: provider.origin })).status).toBe(200);
    const { a2aUrl } = (await admin.patch(facts.agent, { endpointUrl: upstream.origin })).body;
    const get = rpc('tasks/get', { id: facts.taskId });
    expect(codeOf(await call(a2aUrl, tokens.bob, get))).toBe('TASK_NOT_FOUND');
    expect((await call(a2aUrl, tokens.alice, get)).body.result.id).toBe(facts.taskId);
    expect(upstream.calls[0].headers).toMatchObject({ 'x-key': SECRET, 'x-asset': facts.assetValue });
    expect(provider.calls[0].headers.authorization).toBe(`Basic ${btoa(`shared:${facts.clientSecret}`)}`);
    expect(codeOf(await call(a2aUrl, tokens.alice, saying('4111 1111 1111 1111')))).toBe('GUARDRAIL_BLOCKED');

    expect((await admin.get('/relays')).body.items).toMatchObject([{ name: 'Plant' }]);

    const ada = talk((await admin.get(facts.deployment)).body, { token: tokens.alice });
    const { id } = await ada.say('third', { contextId: facts.contextId });
    expect([await ada.history(id), (await ada.list()).totalSize]).toEqual([
      ['first', 'first', 'second', 'second', 'third', 'third'],
      1,
    ]);
    succeeded(await run(store, ['audit', 'verify']));
  });
});
