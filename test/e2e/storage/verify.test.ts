import { randomUUID } from 'node:crypto';
import { cpSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { withPostgres } from '../../support/postgres.js';
import { scratchFile } from '../../support/scratch-file.js';
import { newStore } from '../../support/stores.js';
import { rawLog, sha256, swapPlaces, typeOf, withLogChanged } from './tamper.js';
import { copyTarget, failed, refusal, run, succeeded, usedInstallation } from './used.js';

const VERIFY = ['audit', 'verify'];
const BETWEEN = 'between the checkpoint of \\S+ \\(\\d+ events\\) and the checkpoint of \\S+ \\(\\d+ events\\)';
const last = (events, type) => events.findLast((event) => typeOf(event) === type);
const named = ({ revision, stream }) => `vent ${revision} of stream ${stream}`;

const rewritten = (event, from, to, hash = undefined) => {
  event.text = event.text.replace(from, to);
  event.hash = hash ?? sha256(event.text);
};

/** Each changes the log, and returns what verification must then say. */
const TAMPERINGS = {
  'an edited event'(events) {
    const event = last(events, 'RolesAssigned');
    rewritten(event, 'automation-user', 'administrator', event.hash);
    return `${named(event)} does not match its hash. It is number ${events.indexOf(event) + 1} in the log`;
  },
  'an edited event with a new hash'(events) {
    const event = last(events, 'FolderRenamed');
    rewritten(event, 'Renamed"}', 'Stolen"}');
    return `${named(event)} was not written with this installation's keys`;
  },
  'an inserted event'(events) {
    const model = last(events, 'TokenRevoked');
    const event = {
      ...model,
      id: randomUUID(),
      revision: model.revision + 1,
      position: BigInt(events.at(-1).position) + 1n,
    };
    rewritten(event, `"revision":${model.revision},`, `"revision":${event.revision},`);
    events.push(event);
    return `${named(event)} was not written with this installation's keys`;
  },
  'a genuine event inserted again'(events) {
    const event = { ...last(events, 'TokenIssued'), revision: last(events, 'TokenRevoked').revision + 1 };
    events.push({ ...event, position: BigInt(events.at(-1).position) + 1n });
    return `${named(event)} is missing, or another stands in its place`;
  },
  'events reordered within a stream'(events) {
    const [first, second] = [last(events, 'UserCreated'), last(events, 'FolderRenamed')];
    swapPlaces(events, first, second);
    const expected = `${named(first)} is missing, or another stands in its place`;
    [first.revision, second.revision] = [second.revision, first.revision];
    return expected;
  },
  'events reordered across streams'(events) {
    const event = last(events, 'TokenRevoked');
    swapPlaces(events, event, last(events, 'DescriptionChanged'));
    return `missing or out of order ${BETWEEN}.*${named(event)}`;
  },
  'an event dropped from the middle of a stream'(events) {
    const [event] = events.splice(events.indexOf(last(events, 'UserCreated')), 1);
    return `${named(event)} is missing`;
  },
  "a stream's dropped last event"(events) {
    const [event] = events.splice(events.indexOf(last(events, 'TokenRevoked')), 1);
    return `1 event is missing ${BETWEEN}.*${named(event)} \\(TokenRevoked\\)`;
  },
  'a dropped stream'(events) {
    const [event] = events.splice(events.indexOf(last(events, 'AgentRegistered')), 1);
    return `missing (or out of order )?${BETWEEN}.*${named(event)}`;
  },
  'a cut-off end'(events) {
    const [event] = events.splice(events.indexOf(last(events, 'DescriptionChanged')));
    return `3 events are missing ${BETWEEN}.*${named(event)}`;
  },
};

function catchesEverything(prepare) {
  let used, store;
  beforeAll(async () => {
    used = await usedInstallation();
    store = await prepare(used.store);
  });
  afterAll(() => Promise.all([used.stop(), store === used.store || store.drop()]));

  test('an untouched history is whole', async () => {
    const { length } = await rawLog(store).read();
    expect(succeeded(await run(store, VERIFY))).toContain(
      `whole: ${length} events, of which a checkpoint covers ${length}.`,
    );
  });

  test.each(Object.keys(TAMPERINGS))('%s is named', async (name) => {
    let expected;
    const change = (events) => ((expected = TAMPERINGS[name](events)), events);
    expect(failed(await withLogChanged(store, change, () => run(store, VERIFY)))).toMatch(new RegExp(expected));
  });

  test('a swapped card is named by its event', async () => {
    const cards = await store.sql(`SELECT id, bytes FROM sealed_values WHERE owner LIKE 'agent-cards-%'`);
    const set = (card, { bytes }) =>
      store.sql('UPDATE sealed_values SET bytes = $1 WHERE id = $2', Buffer.from(bytes), card.id);
    const event = (await rawLog(store).read()).find(({ text }) => text.includes(cards[0].id));
    await set(cards[0], cards[1]);
    expect(failed(await run(store, VERIFY))).toContain(
      `${named(event)} refers to a card that has been altered or swapped`,
    );
    await set(cards[0], cards[0]);
    succeeded(await run(store, VERIFY));
  });
}

async function copied(source, kind) {
  const { target, args } = await copyTarget(source, kind);
  succeeded(await run(source, args));
  return target;
}

describe('as written', () => catchesEverything((store) => store));
describe('after a rotation', () =>
  catchesEverything(async (store) => (succeeded(await run(store, ['key', 'rotate'])), store)));
describe('after a copy to EventStoreDB', () => catchesEverything((store) => copied(store, 'eventstoredb')));
withPostgres('after a copy to PostgreSQL', () => catchesEverything((store) => copied(store, 'postgres')));

describe('the books beside the log', () => {
  let used;
  beforeAll(async () => (used = await usedInstallation()));
  afterAll(() => used.stop());

  async function twin() {
    const store = await newStore('sqlite');
    onTestFinished(store.drop);
    cpSync(used.store.dataDir, store.dataDir, { recursive: true });
    return store;
  }

  test.each([
    [
      'a forged checkpoint',
      `UPDATE checkpoints SET text = replace(text, 'Z ', 'Z 1')`,
      'was not signed by this installation',
    ],
    [
      'a deleted card',
      `DELETE FROM sealed_values WHERE owner LIKE 'agent-cards-%'`,
      'refers to a card that is missing',
    ],
    [
      'an altered secret',
      `UPDATE sealed_values SET bytes = x'00' WHERE owner LIKE 'agent-secrets-%'`,
      'a secret that has been altered',
    ],
    ['a deleted bookmark', 'DELETE FROM bookmark', 'The bookmark'],
    ['an altered bookmark', `UPDATE bookmark SET text = replace(text, '"revision":2', '"revision":1')`, 'The bookmark'],
  ])('%s is caught', async (_, sql, message) => {
    const store = await twin();
    await store.sql(sql);
    expect(failed(await run(store, VERIFY))).toContain(message);
  });

  test('an event hidden from the index is caught, and the index can be made again', async () => {
    const store = await twin();
    await store.sql(`UPDATE event_index SET type = 'Nothing' WHERE type = 'TokenRevoked'`);
    expect(failed(await run(store, VERIFY))).toMatch(/its index.*store rebuild/);
    succeeded(await run(store, ['store', 'rebuild']));
    expect(JSON.parse(succeeded(await run(store, [...VERIFY, '--json'])))).toMatchObject({ ok: true, caveats: [] });
  });

  test('an end cut off together with its checkpoints is caught by the bookmark', async () => {
    const store = await twin();
    await store.sql('DELETE FROM checkpoints');
    await store.sql('DELETE FROM events WHERE position = (SELECT max(position) FROM events)');
    expect(failed(await run(store, VERIFY))).toContain(
      '1 event is missing between the start of the log and the bookmark',
    );
  });

  test("a store set back as a whole is caught by a checkpoint from the server's log, and by nothing else", async () => {
    const [earlier, later] = [await twin(), await twin()];
    const gateway = await startGateway({ store: later, env: { GATEHOUSE_ADMIN_TOKEN: used.gateway.adminToken } });
    await gateway.as(used.gateway.adminToken).newFolder();
    await gateway.kill('SIGTERM');
    const log = scratchFile('server.log');
    writeFileSync(log, used.gateway.output + gateway.output);

    expect(succeeded(await run(earlier, VERIFY))).toContain('--checkpoint FILE');
    expect(failed(await run(earlier, [...VERIFY, '--checkpoint', log]))).toMatch(
      new RegExp(`1 event is missing ${BETWEEN}`),
    );
    expect(succeeded(await run(later, [...VERIFY, '--checkpoint', log]))).toContain('agrees with the checkpoints');

    // That is what a restore does, and once it is on record the checkpoints from before it are given up.
    succeeded(await run(earlier, ['store', 'rebuild', '--checkpoint', log, '--accept-loss']));
    expect(succeeded(await run(earlier, [...VERIFY, '--checkpoint', log]))).toContain('A loss was accepted');
  });

  test('a checkpoint file is read however it was saved, and refused if it proves nothing', async () => {
    const [line] = /gatehouse-checkpoint-1[^"]*/.exec(used.gateway.output);
    const withFile = (text) => {
      const file = scratchFile('kept.txt');
      writeFileSync(file, text);
      return run(used.store, [...VERIFY, '--checkpoint', file]);
    };
    const straddling = `${'x'.repeat(65_400)} ${line}\n{"actor":"gatehouse-checkpoint-1"}`;
    expect(succeeded(await withFile(straddling))).toContain('covers 6 events');
    succeeded(await withFile(`\ufeffAs discussed:\r\n${line.replaceAll(' ', '\r\n')}\r\n`));
    expect(failed(await withFile('nothing'))).toContain('holds no whole checkpoint');
    expect(failed(await withFile(line.slice(0, -5)))).toContain('cut short');
    expect(failed(await withFile(line.replace('Z 6', 'Z 5')))).toContain('was not signed by this installation');
  });

  test('a server refuses a log that lost a revocation, until the loss is accepted, which the history then shows', async () => {
    const store = await twin();
    await store.sql(`DELETE FROM events WHERE text LIKE '%"TokenRevoked"%'`);
    expect(await refusal(store.env, store)).toMatch(/Event \d+ of stream tokens-\S+ is missing/);
    expect(failed(await run(store, ['store', 'rebuild']))).toContain('--accept-loss');

    expect(succeeded(await run(store, ['store', 'rebuild', '--accept-loss']))).toContain('in force again');
    expect(succeeded(await run(store, VERIFY))).toMatch(/A loss was accepted at .*1 event is missing/);
    await (await startGateway({ store })).kill();
  });

  test('a lost folder and a lost card can be accepted, and a card that is lost after that is caught', async () => {
    const store = await twin();
    const dropCard = ({ id }) => store.sql('DELETE FROM sealed_values WHERE owner = $1', `agent-cards-${id}`);
    const [{ revision }] = await store.sql(
      `SELECT min(revision) AS revision FROM events WHERE text LIKE '%' || $1 || '%' AND stream LIKE 'access-%'`,
      used.otherFolder,
    );
    await store.sql(`DELETE FROM events WHERE stream LIKE 'access-%' AND revision >= $1`, revision);
    await dropCard(used.other);
    succeeded(await run(store, ['store', 'rebuild', '--accept-loss']));
    succeeded(await run(store, VERIFY));
    await (await startGateway({ store })).kill();
    await dropCard(used.agent);
    expect(failed(await run(store, VERIFY))).toContain('card that is missing');
  });

  test.each([
    ['events at new positions', 'UPDATE events SET position = position - 1000'],
    ['an index that is cut short', 'DELETE FROM event_index WHERE sequence > 3'],
  ])('%s: a start is refused until the books are made again', async (_, sql) => {
    const store = await twin();
    await store.sql('UPDATE events SET position = position + 2000');
    succeeded(await run(store, ['store', 'rebuild']));
    await store.sql(sql);
    expect(await refusal(store.env, store)).toContain('Run gatehouse store rebuild');
    expect(failed(await run(store, VERIFY))).toContain('Run gatehouse store rebuild');
    succeeded(await run(store, ['store', 'rebuild']));
    await (await startGateway({ store })).kill();
  });

  test('an edited event cannot be accepted', async () => {
    const store = await twin();
    await store.sql(`UPDATE events SET text = replace(text, 'latecomer', 'intruder')`);
    expect(failed(await run(store, ['store', 'rebuild', '--accept-loss']))).toContain('does not match its hash');
  });
});
