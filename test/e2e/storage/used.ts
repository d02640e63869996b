import { describe, expect } from 'vitest';
import { call, codeOf, fetchCard, rpc } from '../../support/a2a.js';
import { gatehouse, startGateway } from '../../support/gateway.js';
import { deploy, talk } from '../../support/inbound.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { withPostgres } from '../../support/postgres.js';
import { newStore } from '../../support/stores.js';

export const SECRET = 'a-header-value-that-is-secret';

/** Declares a suite for each kind of store. */
export function onEach(kinds, suite) {
  for (const kind of kinds) (kind.includes('postgres') ? withPostgres : describe)(kind, () => suite(kind));
}

export function succeeded({ code, stdout, stderr }) {
  expect(code, stderr).toBe(0);
  return stdout;
}

export function failed({ code, stderr }) {
  expect(code, stderr).toBe(1);
  expect(stderr).toMatch(/^gatehouse: .*\n$/m);
  return stderr;
}

/** The line with which a server refuses to start, having changed nothing. */
export async function refusal(env, ...stores) {
  const contents = () => Promise.all(stores.map(async (store) => (await store.contents()).toString('hex')));
  const before = await contents();
  const outcome = await gatehouse(['serve', '--port', '0'], { env });
  expect(outcome).toMatchObject({ stdout: '', stderr: expect.stringMatching(/^gatehouse: .*\n$/) });
  expect(String(await contents()) === String(before), 'the stores are unchanged').toBe(true);
  return failed(outcome);
}

/**
 * An installation that has been used and stopped. Its log ends:
 * … AgentRegistered (other folder) | checkpoint | TokenRevoked, DescriptionChanged, UserCreated, FolderRenamed | checkpoint
 */
export async function usedInstallation(kind = 'sqlite') {
  const [upstream, store] = await Promise.all([startMockAgent(), newStore(kind)]);
  const gateway = await startGateway({ store });
  const { admin } = gateway;
  const [folder, otherFolder] = [await admin.newFolder(), await admin.newFolder()];
  const [alice, bob, revoked] = [await admin.newUser(folder), await admin.newUser(folder), await admin.newUser(folder)];
  const agent = await admin.newAgent(folder, {
    agentCardUrl: upstream.cardUrl,
    headers: [{ name: 'X-Key', value: SECRET }],
  });
  const task = (await call(agent.a2aUrl, alice.token)).body.result;
  const deployed = await deploy(admin, folder);
  const conversation = await talk(deployed, alice).say('first');
  await admin.post('/erasures', { taskId: (await talk(deployed, alice).say('erased')).id });
  await talk(deployed, alice).say('second', { taskId: conversation.id });
  const other = await admin.newAgent(otherFolder, { agentCardJson: { ...upstream.card, name: 'Another card' } });
  await gateway.kill('SIGTERM');

  await gateway.start();
  await admin.delete(`/users/${revoked.id}/tokens/${revoked.tokenId}`);
  await admin.patch(agent.path, { description: 'Édité 𝄞' });
  await admin.post('/users', { name: 'latecomer' });
  await admin.patch(`/folders/${otherFolder}`, { name: 'Renamed' });
  const history = (await admin.get('/history')).body.items;
  const traces = (await admin.get('/traces')).body.items;
  expect(await gateway.kill('SIGTERM')).toBe(0);

  /** A gateway on this store, or on a copy of it, serves all that the first one did. */
  async function expectAllServedBy(again, { hasSecrets = true } = {}) {
    const url = agent.a2aUrl.replace(gateway.url, again.url);
    const auditor = again.as(admin.token);
    expect((await auditor.get('/history')).body.items).toEqual(history);
    expect((await auditor.get('/traces')).body.items).toEqual(expect.arrayContaining(traces));
    expect(codeOf(await call(url, revoked.token))).toBe('TOKEN_INVALID');
    expect((await fetchCard(url, alice.token)).body.skills).toMatchObject([{ id: 'echo' }]);
    const ada = talk({ a2aUrl: deployed.a2aUrl.replace(gateway.url, again.url) }, alice);
    const { tasks } = await ada.list({ historyLength: 9 });
    expect(tasks.map(({ id, history }) => [id, history.length])).toEqual([[conversation.id, hasSecrets ? 4 : 0]]);
    if (!hasSecrets) return;
    await expectCallsServedBy(again);
  }

  async function expectCallsServedBy(again) {
    const url = agent.a2aUrl.replace(gateway.url, again.url);
    const get = rpc('tasks/get', { id: task.id });
    expect(codeOf(await call(url, bob.token, get))).toBe('TASK_NOT_FOUND');
    expect((await call(url, alice.token, get)).body.result.id).toBe(task.id);
    expect(upstream.calls.at(-1).headers['x-key']).toBe(SECRET);
  }

  const stop = () => Promise.all([gateway.stop(), upstream.stop()]);
  return {
    gateway,
    store,
    upstream,
    folder,
    otherFolder,
    alice,
    agent,
    other,
    deployed,
    conversation,
    expectAllServedBy,
    expectCallsServedBy,
    stop,
  };
}

/** An empty store of that kind with the source's master key, and the command that copies to it. */
export async function copyTarget(source, kind) {
  const target = await newStore(kind);
  const { GATEHOUSE_MASTER_KEY: key } = source.env;
  delete target.env.GATEHOUSE_MASTER_KEY;
  Object.assign(
    target.env,
    key ? { GATEHOUSE_MASTER_KEY: key } : { GATEHOUSE_MASTER_KEY_FILE: `${source.dataDir}/master.key` },
  );
  const flags = [
    ...(target.database ? ['--to-database', target.database.url] : ['--to-data-dir', target.dataDir]),
    ...(target.esdb ? ['--to-event-store', target.esdb.url] : []),
  ];
  return { target, args: ['store', 'copy', ...flags] };
}

export const run = (store, args, env = {}) => gatehouse(args, { env: { ...store.env, ...env } });
