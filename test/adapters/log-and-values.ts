import { describe, expect, onTestFinished, test } from 'vitest';
import { events, value } from '../../src/infrastructure/testing/contracts/samples.js';
import { all } from '../../src/infrastructure/testing/contracts/suite.js';
import { eventStoreContract, sealedStoreContract } from '../../src/infrastructure/testing/index.js';

/**
 * Both contracts, and what a built-in event store does with the values that it is given. `open` gives an empty
 * `{ events, sealed, close? }`, with
 * - `valuesGoFirst` if values cannot share the events' transaction, and
 * - `loseNextAnswer()`, after which the next commit takes effect and its acknowledgement does not arrive. Without it,
 *   the answer is lost just outside the adapter.
 */
export function logAndValues(open) {
  async function opened() {
    const pair = await open();
    if (pair.close) onTestFinished(pair.close);
    return pair;
  }
  describe('events', () => eventStoreContract(test, async () => (await opened()).events));
  describe('sealed values', () => sealedStoreContract(test, async () => (await opened()).sealed));

  test('values go in with their event, which stays when they are erased, and not with one that conflicts', async () => {
    const { events: log, sealed, valuesGoFirst } = await opened();
    const [kept, orphan] = [value(), value()];
    await log.commit('a', 0, events('a', 1), [kept]);
    expect(await log.commit('a', 0, events('a', 1), [orphan])).toBe('conflict');
    expect(await sealed.read([kept.id])).toEqual([kept]);
    if (!valuesGoFirst) expect(await sealed.read([orphan.id])).toEqual([]);
    await sealed.erase([kept.owner]);
    expect([await sealed.read([kept.id]), (await all(log.readStream('a', 0))).length]).toEqual([[], 1]);
  });

  test('a commit of unknown outcome is there once and whole, however often it is repeated', async () => {
    const { events: log, sealed, loseNextAnswer } = await opened();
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
}
