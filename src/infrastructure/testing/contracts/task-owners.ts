import type { TaskOwners } from '../../../application/ports/task-owners.js';
import type { IdentityId } from '../../../domain/names.js';
import { context, space, task } from './samples.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';

const [alice, bob] = ['alice' as IdentityId, 'bob' as IdentityId];

/** What every TaskOwners must do. */
export function taskOwnersContract(test: Test, open: Open<TaskOwners>): void {
  const it = testsOf(test, open);

  it('an id belongs to the first who claims it, and asking claims nothing', async (owners) => {
    same(await owners.settle(space(), bob, [task('t')]), ['nobody']);
    same(await owners.settle(space(), alice, [task('t', true)]), ['nobody']);
    same(await owners.settle(space(), bob, [task('t', true)]), ['theirs']);
    same(await owners.settle(space(), alice, [task('t'), task('other')]), ['mine', 'nobody']);
  });

  it("an id that its owner asks for again and again is still nobody else's, and theirs nowhere else", async (owners) => {
    await owners.settle(space(), alice, [context('c', true)]);
    for (let turn = 0; turn < 3; turn++) same(await owners.settle(space(), alice, [context('c')]), ['mine']);
    same(await owners.settle(space(), alice, [context('c'), task('c')]), ['mine', 'nobody']);
    same(await owners.settle(space(), bob, [context('c')]), ['theirs']);
    same(await owners.settle(space('https://b'), alice, [context('c')]), ['nobody']);
  });

  it('of concurrent claims exactly one wins', async (owners) => {
    const callers = times(20, (n) => `caller-${n}` as IdentityId);
    const ask = async (claim: boolean) =>
      (await Promise.all(callers.map((who) => owners.settle(space(), who, [context('c', claim)])))).flat();
    const claims = await ask(true);
    same(
      claims.filter((standing) => standing !== 'theirs'),
      ['nobody'],
    );
    same((await ask(false)).indexOf('mine'), claims.indexOf('nobody'));
  });

  it('ids are kept apart by kind, tenant and destination, and compared exactly', async (owners) => {
    await owners.settle(space(), alice, [task('id\0é', true)]);
    const alike = [task('id\0é'), context('id\0é'), task('id'), task('ID\0é')];
    same(await owners.settle(space(), bob, alike), ['theirs', 'nobody', 'nobody', 'nobody']);
    same(await owners.settle(space('https://b'), bob, [task('id\0é')]), ['nobody']);
    same(await owners.settle(space('https://a', { tenantId: 'other' }), bob, [task('id\0é')]), ['nobody']);
  });

  it('owners follow an agent that moved, and a linked destination only takes contexts away', async (owners) => {
    await owners.settle(space('https://a'), alice, [task('t', true), context('c', true)]);
    const moved = space('https://b', { own: ['https://b', 'https://a'] });
    const linked = space('https://b', { linked: ['https://a'] });
    same(await owners.settle(moved, alice, [task('t'), context('c')]), ['mine', 'mine']);
    same(await owners.settle(moved, bob, [task('t', true), context('c', true)]), ['theirs', 'theirs']);
    same(await owners.settle(linked, alice, [task('t'), context('c')]), ['nobody', 'nobody']);
    same(await owners.settle(linked, bob, [task('t'), context('c', true)]), ['nobody', 'theirs']);
  });

  it("owning the same id at a server of one's own opens nobody's task", async (owners) => {
    await owners.settle(space('https://hers'), alice, [task('t', true)]);
    await owners.settle(space('https://his'), bob, [task('t', true)]);
    for (const more of [
      { own: ['https://hers', 'https://his'] },
      { own: ['https://new', 'https://his', 'https://hers'] },
      { own: ['https://new', 'https://his'], linked: ['https://hers'] },
    ]) {
      same(await owners.settle(space('', more), bob, [task('t')]), ['theirs'], more);
    }
  });
}
