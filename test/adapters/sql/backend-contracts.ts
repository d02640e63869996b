import { describe, onTestFinished } from 'vitest';
import { SqlTaskOwners } from '../../../src/adapters/sql/owners/sql-task-owners.js';
import { SqlConversationIndex } from '../../../src/adapters/sql/sql-conversation-index.js';
import { SqlEventStore } from '../../../src/adapters/sql/sql-event-store.js';
import { SqlFollowerStore } from '../../../src/adapters/sql/sql-follower-store.js';
import { SqlSealedStore } from '../../../src/adapters/sql/sql-sealed-store.js';
import { SqlTraceStore } from '../../../src/adapters/sql/traces/sql-trace-store.js';
import { conversationIndexContract } from '../../contract/conversation-index.js';
import { followerStoreContract } from '../../contract/follower-store.js';
import { logStoreContract } from '../../contract/log-store.js';
import { taskOwnersContract } from '../../contract/task-owners.js';
import { traceStoreContract } from '../../contract/trace-store.js';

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
    logStoreContract(async () => {
      const backend = await open();
      return { ...(await logOf(backend)), loseNextAnswer: backend.loseNextAnswer };
    }));
  describe('the follower', () => followerStoreContract(async () => new SqlFollowerStore(await (await open()).log())));
  describe('conversations', () =>
    conversationIndexContract(async () => new SqlConversationIndex(await (await open()).log())));
  describe('task owners', () => taskOwnersContract(async () => ownersOf(await open())));
  describe('traces', () =>
    traceStoreContract(async () => {
      const backend = await open();
      return async (retention) => new SqlTraceStore(await backend.traces('installation'), retention);
    }));
}
