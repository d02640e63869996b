import { left, right } from 'fp-ts/lib/Either.js';
import { describe, expect, test } from 'vitest';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { sha256 } from '../../../src/application/effects.js';
import { Journal } from '../../../src/application/history/journal.js';
import { loneNode } from '../../../src/application/node/lone-node.js';
import { keyRingOf } from '../../../src/infrastructure/keys/key-ring.js';
import { newRing } from '../../../src/infrastructure/keys/ring-contents.js';

const keys = keyRingOf(newRing());
const author = { actor: { kind: 'operator', name: 'test' }, traceId: 'trace' };

const seats = {
  kind: 'seats',
  schemaVersions: { Booked: 1 },
  initial: () => [],
  evolve: (booked, { subject }, { revision }) => void booked.push(`${subject}#${revision}`),
};
const book = (seat) => (booked) =>
  booked.includes(`${seat}#1`) ? left({ type: 'SlugTaken' }) : right([{ type: 'Booked', subject: seat }]);

const journalOn = (store, aggregate = seats) =>
  new Journal(aggregate, { eventStore: store, keys, now: () => 0, node: loneNode() });
const storedIn = async (store) => (await store.readAll(undefined, 100)).map(({ event }) => event);

test('an event records who, when, from which request and what, chained to the one before', async () => {
  const { events: store } = memoryStore();
  const booked = ['a', 'b', 'a'].map((subject) => ({ type: 'Booked', subject, price: 5 }));
  await journalOn(store).execute('hall', author, () => right(booked))();

  const [, second, third] = await storedIn(store);
  expect(JSON.parse(third.text)).toEqual({
    id: third.id,
    type: 'Booked',
    schemaVersion: 1,
    at: '1970-01-01T00:00:00.000Z',
    actor: author.actor,
    correlationId: 'trace',
    installation: keys.installationId,
    stream: 'seats-hall',
    revision: 3,
    entity: { id: 'a', revision: 2 },
    previous: second.hash,
    data: { price: 5 },
  });
  expect(await journalOn(store).load('hall')()).toEqual(right(['a#1', 'b#1', 'a#2']));
});

test('a command that meets another writer decides again on what that one wrote', async () => {
  const { events: store } = memoryStore();
  const [one, other] = [journalOn(store), journalOn(store)];
  await one.execute('hall', author, book('a'))();
  expect(await other.execute('hall', author, book('a'))()).toEqual(left({ type: 'SlugTaken' }));
  await one.execute('hall', author, book('b'))();
  expect(await other.execute('hall', author, book('c'))()).toEqual(right(['a#1', 'b#1', 'c#1']));
});

test('an author who has lost the right by the time of the decision changes nothing', async () => {
  const { events: store } = memoryStore();
  const revoked = { ...author, isStillAllowed: () => left({ type: 'TokenInvalid' }) };
  expect(await journalOn(store).execute('hall', revoked, book('a'))()).toEqual(left({ type: 'TokenInvalid' }));
  expect(await storedIn(store)).toEqual([]);
});

describe('a commit that is not acknowledged', () => {
  const failing = (store, lands) => ({
    ...store,
    async commit(...args) {
      if (lands) await store.commit(...args);
      throw new Error('timed out');
    },
  });

  test('succeeds, once, if it landed', async () => {
    const { events: store } = memoryStore();
    expect(await journalOn(failing(store, true)).execute('hall', author, book('a'))()).toEqual(right(['a#1']));
    expect(await storedIn(store)).toHaveLength(1);
  });

  test('fails, and leaves the state as it was, if it did not', async () => {
    const journal = journalOn(failing(memoryStore().events, false));
    expect(await journal.execute('hall', author, book('a'))()).toEqual(
      left({ type: 'StoreUnavailable', detail: 'timed out' }),
    );
    expect(journal.state('hall')).toEqual([]);
  });
});

describe('loading names the first event that is not as it was written', () => {
  const edited = (event) => ({ ...event, text: event.text.replace('"b"', '"x"') });
  const rehashed = (event) => ({ ...event, hash: sha256(event.text) });

  async function written(key, names) {
    const { events: store } = memoryStore();
    const journal = journalOn(store);
    for (const name of names) await journal.execute(key, author, book(name))();
    return storedIn(store);
  }

  test.each([
    ['edited', ([a, b, c]) => [a, edited(b), c], 'does not match its hash'],
    ['edited and hashed again', ([a, b, c]) => [a, rehashed(edited(b)), c], "installation's keys"],
    ['dropped', ([a, , c]) => [a, c], 'is missing'],
    ['reordered', ([a, b, c]) => [a, c, b], 'is missing'],
    ['taken from another stream', async ([a]) => [a, (await written('yard', 'ab'))[1]], 'is missing'],
    ['taken from another history of this stream', async ([a]) => [a, (await written('hall', 'zb'))[1]], 'is missing'],
  ])('%s', async (_, tamper, problem) => {
    const { events: store } = memoryStore();
    await store.commit('seats-hall', 0, await tamper(await written('hall', 'abc')), []);
    const { left: failure } = await journalOn(store).load('hall')();
    expect(failure.detail).toMatch(new RegExp(`^Event 2 of stream seats-hall .*${problem}`));
  });

  test('written by a newer version', async () => {
    const { events: store } = memoryStore();
    await journalOn(store, { ...seats, schemaVersions: { Booked: 2 } }).execute('hall', author, book('a'))();
    expect((await journalOn(store).load('hall')()).left.detail).toContain('newer version');
  });
});
