import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { startCluster } from '../../support/cluster.js';
import { cuttableLink } from '../../support/cuttable-link.js';
import { startProcess } from '../../support/gateway.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { newStore } from '../../support/stores.js';

/** The same agent, at this node's address. */
export const at = (node, agent) => ({
  ...agent,
  a2aUrl: node.url + agent.a2aUrl.slice(agent.a2aUrl.indexOf('/default/default/')),
});

/** Two nodes that a test calls by name, as `one` and `other`, and for each test a new folder and mock agent. */
export function useNodes(kind = 'postgres', options = {}) {
  const bed = {
    /** A third node for this test, whose way to the database is `link`. */
    async third(flags = {}) {
      const { store, adminToken } = bed.cluster;
      const link = await cuttableLink(store.database.url);
      const node = await startProcess({ store, adminToken, flags, env: { GATEHOUSE_DATABASE: link.url } });
      onTestFinished(async () => {
        link.release();
        await node.kill('SIGTERM');
        await link.close();
      });
      return Object.assign(node, { link });
    },
  };
  beforeAll(async () => {
    bed.cluster = await startCluster({ store: await newStore(kind), isBalanced: false, ...options });
    [bed.one, bed.other] = bed.cluster.nodes;
  });
  afterAll(() => bed.cluster.stop());
  beforeEach(async ({ onTestFinished }) => {
    [bed.folder, bed.upstream] = await Promise.all([bed.one.admin.newFolder(), startMockAgent()]);
    onTestFinished(bed.upstream.stop);
  });
  return bed;
}
