import { randomBytes, randomUUID } from 'node:crypto';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';

const event = (stream, revision, text = `{"n":${revision}}`) => ({
  id: randomUUID(),
  stream,
  revision,
  text,
  hash: 'hash',
  mac: 'mac',
  keyId: 'key',
});
const events = (stream, count, after = 0) => Array.from({ length: count }, (_, n) => event(stream, after + n + 1));
const value = (owner = 'owner') => ({ id: randomUUID(), owner, bytes: new Uint8Array(randomBytes(40)) });
const bytes = (text) => new TextEncoder().encode(text);

async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/**
 * What every pair of EventStore and SealedStore must do. `open` gives an empty `{ events, sealed, close? }`, with
 * - `valuesGoFirst` if values cannot share the events' transaction, and
 * - `loseNextAnswer()`, after which the next commit takes effect and its acknowledgement does not arrive. Without it,
 *   the answer is lost just outside the adapter.
 */
export function logStoreContract(open) {
  let log, sealed, close, valuesGoFirst, loseNextAnswer;
  beforeEach(async () => {
    ({ events: log, sealed, close, valuesGoFirst, loseNextAnswer } = await open());
  });
  afterEach(() => close?.());

  describe('events', () => {
    test('a new store is empty', async () => {
      expect(await log.head()).toBeUndefined();
      expect(await log.readAll(undefined, 10)).toEqual([]);
      expect(await all(log.readStream('never-written', 0))).toEqual([]);
    });

    test('an event comes back exactly as it went in', async () => {
      const odd = event('a', 1, '{ "b":1,  "a":"é𝄞\\u0000\'; --", "n":1.0e3 }');
      expect(await log.commit('a', 0, [odd], [])).toBe('committed');
      expect(await all(log.readStream('a', 0))).toEqual([odd]);
    });

    test('a stream is read from any revision, up to a limit, however long it is', async () => {
      const written = events('a', 4500);
      await log.commit('a', 0, written, []);
      await log.commit('b', 0, events('b', 1), []);
      expect(await all(log.readStream('a', 0))).toEqual(written);
      expect(await all(log.readStream('a', 2, 2100))).toEqual(written.slice(2, 2102));
      expect(await all(log.readStream('a', 4500))).toEqual([]);
    });

    test.each([0, 1, 3])('a commit that expects %i events where there are 2 stores nothing', async (expected) => {
      const [written, orphan] = [events('a', 2), value()];
      await log.commit('a', 0, written, []);
      expect(await log.commit('a', expected, events('a', 3, expected), [orphan])).toBe('conflict');
      expect(await all(log.readStream('a', 0))).toEqual(written);
      if (!valuesGoFirst) expect(await sealed.read([orphan.id])).toEqual([]);
    });

    test('of concurrent commits at one revision, exactly one wins, whole', async () => {
      const rivals = Array.from({ length: 20 }, () => events('a', 2));
      const outcomes = await Promise.all(rivals.map((each) => log.commit('a', 0, each, [])));
      expect(outcomes.filter((outcome) => outcome === 'committed')).toHaveLength(1);
      expect(await all(log.readStream('a', 0))).toEqual(rivals[outcomes.indexOf('committed')]);
    });

    test('a commit of unknown outcome is there once and whole, however often it is repeated', async () => {
      const [written, values] = [events('a', 3), [value()]];
      await loseNextAnswer?.();
      // Whichever it says, it must not say that someone else got there first.
      expect(await log.commit('a', 0, written, values).catch(() => 'unknown')).not.toBe('conflict');
      await expect.poll(() => all(log.readStream('a', 0)), { timeout: 10_000 }).toEqual(written);

      await log.commit('a', 0, written, values);
      expect(await log.commit('a', 0, events('a', 1), [])).toBe('conflict');
      expect((await log.readAll(undefined, 10)).map((entry) => entry.event)).toEqual(written);
      expect(await sealed.read([values[0].id])).toEqual(values);
      expect(await log.commit('a', 3, events('a', 1, 3), [])).toBe('committed');
    });

    test('the whole log is read in commit order, and ends at the head', async () => {
      const written = [event('b', 1), event('a', 1), event('b', 2)];
      for (const each of written) await log.commit(each.stream, each.revision - 1, [each], []);
      const first = await log.readAll(undefined, 2);
      const rest = await log.readAll(first.at(-1).position, 2);
      expect([...first, ...rest].map((entry) => entry.event)).toEqual(written);
      expect(await log.head()).toBe(rest.at(-1).position);
    });

    test('a reader that follows concurrent writers misses nothing', async () => {
      const streams = ['a', 'b', 'c', 'd', 'e'];
      let isWriting = true;
      const writing = Promise.all(
        streams.map(async (stream) => {
          for (const each of events(stream, 20)) await log.commit(stream, each.revision - 1, [each], []);
        }),
      ).finally(() => (isWriting = false));

      const seen = [];
      for (let mayGrow = true, page = []; mayGrow || page.length > 0;) {
        mayGrow = isWriting;
        page = await log.readAll(seen.at(-1)?.position, 7);
        seen.push(...page);
      }
      await writing;
      for (const stream of streams) {
        const ofStream = seen.map((entry) => entry.event).filter((each) => each.stream === stream);
        expect(ofStream).toHaveLength(20);
        expect(ofStream).toEqual(await all(log.readStream(stream, 0)));
      }
    });
  });

  describe('sealed values', () => {
    test('values go in with their event, and are erased with their owner while the event stays', async () => {
      const values = [value('gone'), value('gone'), value('kept')];
      await log.commit('a', 0, events('a', 1), values);
      const readAll = () => Promise.all(values.map(async ({ id }) => (await sealed.read([id]))[0]));
      expect(await readAll()).toEqual(values);

      await sealed.erase(['gone', 'never-there']);
      expect(await readAll()).toEqual([undefined, undefined, values[2]]);
      expect(await all(log.readStream('a', 0))).toHaveLength(1);
    });

    test('values can go in ahead of their event, and one that exists stays as it is', async () => {
      const [first, second] = [value(), value()];
      await sealed.put([first]);
      await sealed.put([{ ...first, bytes: bytes('other') }, second]);
      await sealed.put([]);
      expect(new Set(await sealed.read([second.id, 'unknown', first.id]))).toEqual(new Set([first, second]));
      expect(await sealed.read([])).toEqual([]);
    });

    test('a slot is erased by its name', async () => {
      for (const name of ['gone', 'kept']) await sealed.swapSlot(name, undefined, bytes(name));
      await sealed.erase(['gone']);
      expect([await sealed.readSlot('gone'), await sealed.readSlot('kept')]).toEqual([undefined, bytes('kept')]);
    });

    test('a slot changes only from the value that the writer expected', async () => {
      expect(await sealed.readSlot('slot')).toBeUndefined();
      expect(await sealed.swapSlot('slot', bytes('one'), bytes('two'))).toBe('conflict');
      expect(await sealed.swapSlot('slot', undefined, bytes('one'))).toBe('swapped');
      expect(await sealed.swapSlot('slot', undefined, bytes('other'))).toBe('conflict');
      expect(await sealed.swapSlot('slot', bytes('other'), bytes('two'))).toBe('conflict');
      expect(await sealed.swapSlot('slot', bytes('one'), bytes('two'))).toBe('swapped');
      expect(await sealed.readSlot('slot')).toEqual(bytes('two'));
    });
  });
}
