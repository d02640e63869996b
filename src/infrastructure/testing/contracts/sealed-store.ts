import { rejects } from 'node:assert';
import type { SealedStore } from '../../../application/ports/sealed-store.js';
import { value } from './samples.js';
import { same, testsOf, times, type Open, type Test } from './suite.js';

const bytes = (text: string) => new TextEncoder().encode(text);

/** What every SealedStore must do. */
export function sealedStoreContract(test: Test, open: Open<SealedStore>): void {
  const it = testsOf(test, open);

  it('values are erased with their owner', async (sealed) => {
    const values = [value('gone'), value('gone'), value('kept')];
    await sealed.put(values);
    const readEach = () => Promise.all(values.map(async ({ id }) => (await sealed.read([id]))[0]));
    same(await readEach(), values);
    await sealed.erase(['gone', 'never-there']);
    same(await readEach(), [undefined, undefined, values[2]]);
  });

  it('a value may be put again, but never with other bytes', async (sealed) => {
    const [first, second] = [value('a'), value('b')];
    await sealed.put([first]);
    await rejects(sealed.put([second, { ...first, bytes: bytes('other') }]));
    same(await sealed.read([first.id, second.id]), [first]);
    await sealed.put([first, second]);
    await sealed.put([]);
    const found = await sealed.read([second.id, 'unknown', first.id]);
    same(
      found.toSorted((a, b) => a.owner.localeCompare(b.owner)),
      [first, second],
    );
    same(await sealed.read([]), []);
  });

  it('a slot is erased by its name', async (sealed) => {
    for (const name of ['gone', 'kept']) await sealed.swapSlot(name, undefined, bytes(name));
    await sealed.erase(['gone']);
    same([await sealed.readSlot('gone'), await sealed.readSlot('kept')], [undefined, bytes('kept')]);
  });

  it('a slot changes only from the value that the writer expected', async (sealed) => {
    same(await sealed.readSlot('slot'), undefined);
    same(await sealed.swapSlot('slot', bytes('one'), bytes('two')), 'conflict');
    same(await sealed.swapSlot('slot', undefined, bytes('one')), 'swapped');
    same(await sealed.swapSlot('slot', undefined, bytes('other')), 'conflict');
    same(await sealed.swapSlot('slot', bytes('other'), bytes('two')), 'conflict');
    same(await sealed.swapSlot('slot', bytes('one'), bytes('two')), 'swapped');
    same(await sealed.readSlot('slot'), bytes('two'));
  });

  it('of concurrent swaps exactly one wins', async (sealed) => {
    const outcomes = await Promise.all(times(10, (n) => sealed.swapSlot('slot', undefined, bytes(`${n}`))));
    same(outcomes.filter((outcome) => outcome === 'swapped').length, 1);
    same(await sealed.readSlot('slot'), bytes(`${outcomes.indexOf('swapped')}`));
  });
}
