import { randomUUID } from 'node:crypto';
import { describe } from 'vitest';
import { EsdbEventStore } from '../../../src/adapters/eventstoredb/esdb-event-store.js';
import { memoryStore } from '../../../src/adapters/memory/memory-store.js';
import { logAndValues } from '../log-and-values.js';
import { startEsdbDouble } from '../../support/esdb-double.js';

function storeAt(url, options = {}) {
  const { sealed } = memoryStore();
  const events = new EsdbEventStore(url, sealed, options);
  return { events, sealed, valuesGoFirst: true, close: () => events.close() };
}

describe.each([
  ['offers batchAppend', true],
  ['has only the plain append', false],
])('on a double that %s', (_, batchAppend) => {
  logAndValues(async () => {
    const double = await startEsdbDouble({ batchAppend });
    const store = storeAt(double.url);
    return { ...store, loseNextAnswer: () => double.loseNextAnswer(), close: () => store.close().then(double.stop) };
  });
});

const url = process.env.GATEHOUSE_TEST_ESDB;

if (url) {
  describe('on a real server', () =>
    logAndValues(() => storeAt(url, { streamPrefix: `gatehousetest-${randomUUID()}-` })));
}
