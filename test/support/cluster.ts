import { randomBytes } from 'node:crypto';
import { apiClient } from './api.js';
import { freePort, startBalancer } from './balancer.js';
import { startProcess } from './gateway.js';
import { newStore } from './stores.js';

/** Two nodes, started at once on one store. With `isBalanced`, it stands in for one gateway, behind nginx under a path. */
export async function startCluster({ flags = {}, env = {}, store: given = undefined, isBalanced = true } = {}) {
  const store = given ?? (await newStore('postgres'));
  const [adminToken, port] = [randomBytes(24).toString('hex'), await freePort()];
  const url = `http://127.0.0.1:${port}${flags['public-url'] ? '' : '/gatehouse'}`;
  const options = { store, env, adminToken, flags: { ...(isBalanced && { 'public-url': url }), ...flags } };

  const started = await Promise.allSettled([startProcess(options), startProcess(options)]);
  const nodes = started.flatMap(({ value }) => value ?? []);
  const kill = async (signal?) => Math.max(...(await Promise.all(nodes.map((node) => node.kill(signal)))));
  let balancer;
  async function stop() {
    await Promise.all([kill(), balancer?.stop()]);
    await store.drop();
  }
  if (nodes.length < 2) {
    await (given ? kill() : stop());
    throw started.find(({ reason }) => reason).reason;
  }
  if (isBalanced)
    balancer = await startBalancer(
      port,
      nodes.map((node) => node.url),
    );

  return {
    ...{ nodes, store, dataDir: store.dataDir, adminToken, url, kill, stop },
    ...{ offline: nodes[0].offline, stored: nodes[0].stored },
    get output() {
      return nodes.map((node) => node.output).join('');
    },
    get pid() {
      return nodes[0].pid;
    },
    start: (moreFlags?) => Promise.all(nodes.map((node) => node.start(moreFlags))),
    as: (token, tenant = 'default/default') => apiClient(url, token, tenant),
    admin: apiClient(url, adminToken, 'default/default'),
  };
}
