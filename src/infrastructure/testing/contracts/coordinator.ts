import { rejects } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Coordinator } from '../../../application/ports/coordinator.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';

const LONG_MS = 600_000;

/** What every Coordinator must do. `open` gives those of two nodes that share a store. */
export function coordinatorContract(test: Test, open: Open<readonly [Coordinator, Coordinator]>): void {
  const it = testsOf(test, open);

  it('the turns of one name never overlap, and one that fails ends', async (nodes) => {
    const steps: string[] = [];
    const work = async () => {
      steps.push('begin');
      await sleep(10);
      steps.push('end');
    };
    await rejects(nodes[0].inTurn('follower', () => Promise.reject(new Error('failed'))));
    await Promise.all([...nodes, ...nodes].map((node) => node.inTurn('follower', work)));
    same(steps, times(4, () => ['begin', 'end']).flat());
  });

  it('a lease has one holder, who alone renews and releases it', async ([one, other]) => {
    const taken = await Promise.all([one.take('lease', 'one', LONG_MS), other.take('lease', 'other', LONG_MS)]);
    same(taken.toSorted(), [false, true]);
    const [holder, rival] = taken[0] ? ['one', 'other'] : ['other', 'one'];
    await one.release('lease', rival);
    same([await one.take('lease', holder, LONG_MS), await other.holders('lea')], [true, [holder]]);
    await one.release('lease', holder);
    same([await other.holders('lea'), await other.take('lease', rival, LONG_MS)], [[], true]);
  });

  it('a lease lapses, and only those with the prefix are listed', async ([one, other]) => {
    await one.take('a/short', 'short', 1);
    await one.take('a/long', 'long', LONG_MS);
    await one.take('b/long', 'elsewhere', LONG_MS);
    await sleep(50);
    same([await other.holders('a/'), await other.take('a/short', 'next', LONG_MS)], [['long'], true]);
  });
}
