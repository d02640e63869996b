import { describe, onTestFinished, test } from 'vitest';
import { SqlTaskOwners } from '../../../src/adapters/sql/owners/sql-task-owners.js';
import { SqlConversationIndex } from '../../../src/adapters/sql/sql-conversation-index.js';
import { SqlEventStore } from '../../../src/adapters/sql/sql-event-store.js';
import { SqlFollowerStore } from '../../../src/adapters/sql/sql-follower-store.js';
import { SqlSealedStore } from '../../../src/adapters/sql/sql-sealed-store.js';
import { SqlTraceStore } from '../../../src/adapters/sql/traces/sql-trace-store.js';
import {
  conversationIndexContract,
  followerStoreContract,
  taskOwnersContract,
  traceStoreContract,
} from '../../../src/infrastructure/testing/index.js';
import { logAndValues } from '../log-and-values.js';
import { RETENTION, traceKeeping } from './trace-keeping.js';

export async function logOf(backend) {
  const database = await backend.log();
  return { events: new SqlEventStore(database), sealed: new SqlSealedStore(database) };
}

export async function ownersOf(backend) {
  const owners = new SqlTaskOwners(await backend.owners('installation', false));
  onTestFinished(() => owners.close());
  return owners;
}

/** Every port's contract. `open` gives an empty backend that ends with the test, and perhaps its `loseNextAnswer`. */
export function backendContracts(open) {
  describe('the log', () =>
    logAndValues(async () => {
      const backend = await open();
      return { ...(await logOf(backend)), loseNextAnswer: backend.loseNextAnswer };
    }));
  describe('the follower', () =>
    followerStoreContract(test, async () => new SqlFollowerStore(await (await open()).log())));
  describe('conversations', () =>
    conversationIndexContract(test, async () => new SqlConversationIndex(await (await open()).log())));
  describe('task owners', () =>
    taskOwnersContract(test, async () => new SqlTaskOwners(await (await open()).owners('installation', false))));
  describe('traces', () => {
    async function place() {
      const backend = await open();
      return async (retention) => new SqlTraceStore(await backend.traces('installation'), retention);
    }
    traceStoreContract(test, async () => (await place())(RETENTION));
    traceKeeping(place);
  });
}
