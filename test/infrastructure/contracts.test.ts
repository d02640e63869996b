import { expect, test } from 'vitest';
import { memoryStore } from '../../src/adapters/memory/memory-store.js';
import { eventStoreContract } from '../../src/infrastructure/testing/contracts/event-store.js';
import { sealedStoreContract } from '../../src/infrastructure/testing/contracts/sealed-store.js';
import { all } from '../../src/infrastructure/testing/contracts/suite.js';

/** How many tests of the contract a store fails, with some of its methods replaced. */
async function failures(contract, name, replace) {
  const runs = [];
  contract(
    (_, run) => runs.push(run),
    () => {
      const store = memoryStore()[name];
      return { ...store, ...replace(store) };
    },
  );
  return (await Promise.allSettled(runs.map((run) => run()))).filter(({ status }) => status === 'rejected').length;
}

const EVENT_FAULTS = {
  'ignores the expected revision': (store) => ({
    commit: async (stream, _, ...rest) =>
      store.commit(stream, (await all(store.readStream(stream, 0))).length, ...rest),
  }),
  'normalises the text': (store) => ({
    commit(stream, expected, events, values) {
      const changed = events.map((event) => ({ ...event, text: event.text.replace(/\s/g, '') }));
      return store.commit(stream, expected, changed, values);
    },
  }),
  "ignores a read's limit": (store) => ({ readStream: (stream, after) => store.readStream(stream, after) }),
  'gives short pages': (store) => ({ readAll: (after) => store.readAll(after, 1) }),
  'has no head': () => ({ head: async () => undefined }),
};

const SEALED_FAULTS = {
  'erases nothing': () => ({ erase: async () => {} }),
  'hides a clash of values': (store) => ({ put: (values) => store.put(values).catch(() => {}) }),
  'swaps without comparing': (store) => ({
    swapSlot: async (name, _, next) => store.swapSlot(name, await store.readSlot(name), next),
  }),
};

for (const [name, contract, faults] of [
  ['events', eventStoreContract, EVENT_FAULTS],
  ['sealed', sealedStoreContract, SEALED_FAULTS],
]) {
  test.each(Object.entries(faults))(`the contract of ${name} catches a store that %s`, async (_, fault) => {
    expect(await failures(contract, name, () => ({}))).toBe(0);
    expect(await failures(contract, name, fault)).toBeGreaterThan(0);
  });
}
