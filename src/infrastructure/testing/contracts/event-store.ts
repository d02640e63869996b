import type { EventStore, LogEntry } from '../../../application/ports/event-store.js';
import { event, events } from './samples.js';
import { all, same, testsOf, times, type Open, type Test } from './suite.js';

const eventsOf = (entries: readonly LogEntry[]) => entries.map((entry) => entry.event);

/** What every EventStore must do. */
export function eventStoreContract(test: Test, open: Open<EventStore>): void {
  const it = testsOf(test, open);

  it('a new store is empty', async (log) => {
    same(await log.head(), undefined);
    same(await log.readAll(undefined, 10), []);
    same(await all(log.readStream('never-written', 0)), []);
  });

  it('an event comes back exactly as it went in', async (log) => {
    const odd = event('a', 1, '{ "b":1,  "a":"é𝄞\\u0000\'; --", "n":1.0e3 }');
    same(await log.commit('a', 0, [odd], []), 'committed');
    same(await all(log.readStream('a', 0)), [odd]);
  });

  it('a stream is read from any revision, up to a limit, however long it is', async (log) => {
    const written = events('a', 4500);
    await log.commit('a', 0, written, []);
    await log.commit('b', 0, events('b', 1), []);
    same(await all(log.readStream('a', 0)), written);
    same(await all(log.readStream('a', 2, 2100)), written.slice(2, 2102));
    same(await all(log.readStream('a', 4500)), []);
  });

  for (const expected of [0, 1, 3]) {
    it(`a commit that expects ${expected} events where there are 2 stores nothing`, async (log) => {
      const written = events('a', 2);
      await log.commit('a', 0, written, []);
      same(await log.commit('a', expected, events('a', 3, expected), []), 'conflict');
      same(await all(log.readStream('a', 0)), written);
    });
  }

  it('of concurrent commits at one revision, exactly one wins, whole', async (log) => {
    const rivals = times(20, () => events('a', 2));
    const outcomes = await Promise.all(rivals.map((each) => log.commit('a', 0, each, [])));
    same(outcomes.filter((outcome) => outcome === 'committed').length, 1);
    same(await all(log.readStream('a', 0)), rivals[outcomes.indexOf('committed')]);
  });

  it('a commit that is repeated is there once', async (log) => {
    const written = events('a', 3);
    for (const again of [written, written]) await log.commit('a', 0, again, []);
    same(eventsOf(await log.readAll(undefined, 10)), written);
    same(await log.commit('a', 3, events('a', 1, 3), []), 'committed');
  });

  it('the whole log is read in commit order, and ends at the head', async (log) => {
    const written = [event('b', 1), event('a', 1), event('b', 2)];
    for (const each of written) await log.commit(each.stream, each.revision - 1, [each], []);
    const first = await log.readAll(undefined, 2);
    const rest = await log.readAll(first.at(-1)?.position, 2);
    same([eventsOf(first), eventsOf(rest)], [written.slice(0, 2), written.slice(2)]);
    same(await log.head(), rest.at(-1)?.position);
  });

  it('a reader that follows concurrent writers misses nothing', async (log) => {
    const streams = ['a', 'b', 'c', 'd', 'e'];
    const state = { isWriting: true };
    const write = async (stream: string) => {
      for (const each of events(stream, 20)) await log.commit(stream, each.revision - 1, [each], []);
    };
    const follow = async (seen: LogEntry[] = []) => {
      // A store that repeats itself would be read for ever.
      while (seen.length <= 100) {
        const mayGrow = state.isWriting;
        const page = await log.readAll(seen.at(-1)?.position, 7);
        seen.push(...page);
        if (page.length === 0 && !mayGrow) break;
        // One that answers from memory would leave its writers no turn.
        await new Promise(setImmediate);
      }
      return eventsOf(seen);
    };
    const writing = Promise.all(streams.map(write)).finally(() => (state.isWriting = false));
    const [seen] = await Promise.all([follow(), writing]);
    for (const stream of streams) {
      const ofStream = seen.filter((each) => each.stream === stream);
      same(ofStream.length, 20, stream);
      same(ofStream, await all(log.readStream(stream, 0)));
    }
  });
}
