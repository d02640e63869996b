import { rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SqlTaskOwners } from '../../../src/adapters/sql/owners/sql-task-owners.js';
import { SqlConversationIndex } from '../../../src/adapters/sql/sql-conversation-index.js';
import { SqlFollowerStore } from '../../../src/adapters/sql/sql-follower-store.js';
import { openSqlite } from '../../../src/adapters/sql/sqlite/sqlite-backend.js';
import { SqlTraceStore } from '../../../src/adapters/sql/traces/sql-trace-store.js';
import { memoryStore } from '../../../src/infrastructure/index.js';
import {
  coordinatorContract,
  GatewayClient,
  startScriptedAgent,
  startTestGateway,
} from '../../../src/infrastructure/testing/index.js';
import { RETENTION } from '../../adapters/sql/trace-keeping.js';
import { newKey, scratchDirectory } from '../../support/stores.js';

/** For nodes in one process. */
function newCoordinator() {
  const [turns, leases] = [new Map(), new Map()];
  const holderOf = (name) => (leases.get(name)?.until > Date.now() ? leases.get(name).holder : undefined);
  return {
    inTurn: (name, work) => turns.set(name, (turns.get(name) ?? Promise.resolve()).then(work, work)).get(name),
    async take(name, holder, lastsMs) {
      if ((holderOf(name) ?? holder) === holder) leases.set(name, { holder, until: Date.now() + lastsMs });
      return leases.get(name).holder === holder;
    },
    release: async (name, holder) => void (holderOf(name) === holder && leases.delete(name)),
    holders: async (prefix) =>
      [...leases.keys()].filter((name) => name.startsWith(prefix)).flatMap((name) => holderOf(name) ?? []),
  };
}

describe('the coordinator of this test', () => coordinatorContract(test, () => Array(2).fill(newCoordinator())));

async function newStores() {
  const [directory, { events, sealed }] = [scratchDirectory(), memoryStore()];
  const backend = openSqlite(directory, 'change', 0);
  const stores = {
    eventStore: events,
    sealedStore: sealed,
    followerStore: new SqlFollowerStore(await backend.log()),
    conversationIndex: new SqlConversationIndex(await backend.log()),
    taskOwners: new SqlTaskOwners(await backend.owners('installation', false)),
    traceStore: new SqlTraceStore(await backend.traces('installation'), RETENTION),
  };
  onTestFinished(async () => {
    for (const each of [stores.taskOwners, stores.traceStore, backend]) await each.close();
    rmSync(directory, { recursive: true });
  });
  return stores;
}

test("two nodes share an embedder's stores through its coordinator", async () => {
  const adapters = { ...(await newStores()), coordinator: newCoordinator() };
  const options = { adapters, settings: { masterKey: newKey(), adminToken: 'n'.repeat(32) } };
  const [one, other, weather] = [
    await startTestGateway(options),
    await startTestGateway(options),
    await startScriptedAgent(),
  ];
  for (const each of [one, other, weather]) onTestFinished(each.close);

  const body = { slug: 'weather', agentCardUrl: weather.url };
  const agent = await one.admin.send('registerAgent', { params: { folderKey: one.folderKey }, body });
  const there = new GatewayClient(other.url, (await one.newUser('alice')).target.token.reveal());
  const { taskId } = await there.call(agent, 'Hi');
  await expect(one.admin.call(agent, 'Mine?', { taskId })).rejects.toThrow('TASK_NOT_FOUND');
  await expect.poll(() => one.admin.list('listTraces', {}), { timeout: 30_000 }).toHaveLength(2);

  const alice = (await one.admin.list('listUsers', {})).find(({ name }) => name === 'alice');
  await one.admin.send('removeFolderMember', { params: { folderKey: one.folderKey, identityId: alice.id } });
  await expect(there.call(agent, 'Again')).rejects.toThrow('NO_FOLDER_ACCESS');
});
