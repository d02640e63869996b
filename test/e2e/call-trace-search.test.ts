import { expect, test } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { rpc, sendMessage } from '../support/a2a.js';
import { getTask, UPSTREAM_KEY, useCallBed } from '../support/call-bed.js';
import { asks, deploy, startModel, talk } from '../support/inbound.js';
import { expectRefusal } from '../support/scene.js';

const bed = useCallBed();
const get = async (path, query = {}, who = bed.admin) => (await who.get(`${path}?${new URLSearchParams(query)}`)).body;
const cliOf = (who, folder = bed.folder) => commandLine(bed.gateway.url, who.token, { GATEHOUSE_FOLDER: folder });

/** Two messages, a look at the first one's task, and a refusal. */
async function usedAgent() {
  const agent = await bed.newAgent();
  const task = await bed.giveTask(bed.alice, agent);
  await bed.giveTask(bed.bob, agent);
  await bed.tracesStored();
  await bed.call(bed.alice, rpc('tasks/cancel', { id: task.id }), {}, agent);
  await bed.tracesStored();
  await bed.call(bed.bob, getTask(task.id), {}, agent);
  return { agent, task };
}

test('traces are narrowed by outcome, method, kind, task and context', async () => {
  const { agent, task } = await usedAgent();
  const methods = async (filter) =>
    (await get('/traces', { agentId: agent.id, ...filter })).items.map(({ method }) => method);
  expect(await methods({ failed: true })).toEqual(['tasks/get']);
  expect(await methods({ failed: false })).toEqual(['tasks/cancel', 'message/send', 'message/send']);
  expect(await methods({ outcome: 'task_not_found' })).toEqual(['tasks/get']);
  expect(await methods({ method: 'message/send', callerId: bed.bob.id })).toEqual(['message/send']);
  expect(await methods({ taskId: task.id })).toEqual(['tasks/get', 'tasks/cancel', 'message/send']);
  expect(await methods({ contextId: task.contextId })).toEqual(['message/send']);
  expect(await methods({ kind: 'tool' })).toEqual([]);
  expect(await methods({ taskId: '" OR \0 *' })).toEqual([]);
  for (const bad of ['failed=yes', 'kind=other', 'taskId=', 'method=a&method=b'])
    expectRefusal(await bed.admin.get(`/traces?${bad}`), 400, 'INVALID_INPUT', bad.replace(/=.*/, ''));

  const listed = await cliOf(bed.admin).json(`trace list --agent ${agent.slug} --task ${task.id} --failed`);
  expect(listed).toMatchObject([{ callerId: bed.bob.id, outcome: 'TASK_NOT_FOUND', agentName: agent.name }]);
});

test('statistics count each call at once, for each agent and over time', async () => {
  const { agent } = await usedAgent();
  const counts = { calls: 4, failures: 1, errorRate: 0.25 };
  const [entry] = (await get('/traces/statistics', { agentId: agent.id })).items;
  expect(entry).toMatchObject({ ...counts, agentSlug: agent.slug, folderKey: bed.folder });
  const { items: timed } = await get('/traces', { agentId: agent.id, failed: false });
  const slowest = Math.max(...timed.map(({ gatewayMs, upstreamMs }) => gatewayMs + upstreamMs));
  expect(Math.abs(entry.p99Ms / slowest - 1)).toBeLessThan(0.05);

  for (const by of ['minute', 'hour', 'day']) {
    const { from, to, items } = await get('/traces/statistics', { agentId: agent.id, by });
    expect(items.reduce((sum, { calls }) => sum + calls, 0)).toBe(4);
    expect(items.every(({ at }) => at >= from && at < to && at.endsWith(':00.000Z'))).toBe(true);
  }
  expect((await get('/traces/statistics', { agentId: agent.id, from: '0001-01-01', to: '9999-01-01' })).items).toEqual([
    entry,
  ]);
  expect((await get('/traces/statistics', { to: '2001-01-01' })).items).toEqual([]);
  expectRefusal(await bed.admin.get('/traces/statistics?from=5000-01-01'), 400, 'INVALID_INPUT', 'from');
  expectRefusal(await bed.admin.get('/traces/statistics?cursor=nonsense'), 400, 'INVALID_INPUT', 'cursor');

  await bed.giveTask(bed.alice);
  const first = await get('/traces/statistics', { limit: 1 });
  const rest = await get('/traces/statistics', { cursor: first.nextCursor });
  expect([...first.items, ...rest.items]).toEqual((await get('/traces/statistics')).items);
  expect(await cliOf(bed.admin).ok(`trace stats --agent ${agent.slug}`)).toMatch(
    new RegExp(`${agent.slug} +4 +1 +25%`),
  );
});

test('neither a trace nor statistics show a folder where one lacks Traces.View', async () => {
  const folder = await bed.admin.newFolder();
  const [agent, auditor] = [await bed.newAgent({}, folder), await bed.admin.newUser(folder, ['Auditor'])];
  const traceId = 'ab'.repeat(16);
  const headers = { traceparent: `00-${traceId}-${'1'.repeat(16)}-01` };
  await bed.call(bed.admin, sendMessage(), headers);
  expectRefusal(await auditor.get(`/traces/${traceId}`), 404, 'NOT_FOUND');
  await bed.call(bed.admin, sendMessage(), headers, agent);

  const agentsIn = async (who) =>
    (await get(`/traces/${traceId.toUpperCase()}`, {}, who)).requests.map(({ agentId }) => agentId);
  expect([await agentsIn(auditor), await agentsIn(bed.admin)]).toEqual([[agent.id], [bed.agent.id, agent.id]]);
  expect((await get('/traces/statistics', {}, auditor)).items).toMatchObject([{ agentId: agent.id }]);
  expect((await get('/traces/statistics', { by: 'day' }, auditor)).items).toMatchObject([{ calls: 1 }]);
  for (const filter of [{ agentId: bed.agent.id }, { folderKey: bed.folder }])
    expect((await get('/traces/statistics', filter, auditor)).items).toEqual([]);

  for (const path of ['/traces/statistics', `/traces/${traceId}`])
    expectRefusal(await bed.alice.get(path), 403, 'PERMISSION_MISSING', 'Traces.View');
  const { name, adminToken } = (await bed.admin.post('/tenants', { name: 'other' })).body;
  const stranger = bed.gateway.as(adminToken, `default/${name}`);
  expectRefusal(await stranger.get(`/traces/${traceId}`), 404, 'NOT_FOUND');
  for (const filter of [{}, { agentId: agent.id }, { folderKey: folder }])
    expect((await get('/traces/statistics', filter, stranger)).items).toEqual([]);
});

test('one command shows an auditor the configuration that served a call, though the slug is now another agent', async () => {
  const [agent, auditor] = [
    await bed.newAgent({ description: 'first' }),
    await bed.admin.newUser(bed.folder, ['Auditor']),
  ];
  await bed.edit(agent, { description: 'as it served' });
  await bed.giveTask(bed.alice, agent);
  const { traceId } = await bed.lastTrace(agent);
  await bed.edit(agent, { description: 'later', headers: [] });
  await bed.admin.delete(agent.path);
  await bed.edit(await bed.newAgent({ slug: agent.slug }), { description: 'successor' });

  const shown = await cliOf(auditor, 'Shared').ok(`trace show ${traceId}`);
  for (const words of [
    bed.alice.name,
    `${agent.slug} at revision 2`,
    'as it served',
    'X-Api-Key:****',
    bed.upstream.origin,
  ])
    expect(shown).toContain(words);
  expect(shown).not.toContain(UPSTREAM_KEY);
  expect(await cliOf(auditor).json(`trace show ${traceId}`)).toMatchObject({
    requests: [{ callerId: bed.alice.id }],
    configurations: [{ agentId: agent.id, revision: 2, agent: { description: 'as it served' } }],
  });

  await bed.admin.post('/roles', { name: 'Trace reader', permissions: ['Traces.View'] });
  const lesser = await cliOf(await bed.admin.newUser(bed.folder, ['Trace reader'])).ok(`trace show ${traceId}`);
  expect(lesser).toContain('Not shown');
  expect(lesser).not.toContain(bed.upstream.host);
  expect(await cliOf(auditor).fails('trace show nonsense')).toContain('32 hex digits');
});

test('a turn is shown with its tool calls and what served each, also once the deployment is gone', async () => {
  const [model, tool] = [await startModel(), await bed.newAgent()];
  const auditor = await bed.admin.newUser(bed.folder, ['Auditor']);
  const deployment = await deploy(bed.admin, bed.folder, { runtime: model.runtime, tools: [tool.slug] });
  const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Yes' }] };
  bed.answerWith({ message });
  model.script.push(asks([tool.slug, 'Rain?'], [tool.slug, 'Wind?']));
  await talk(deployment, bed.alice).say('hi');
  const cli = cliOf(auditor);
  const [{ traceId }] = await cli.json(`traces --agent ${deployment.name} --kind inbound`);
  expect((await get('/traces/statistics', { agentId: deployment.id }, auditor)).items).toMatchObject([
    { agentName: deployment.name, calls: 1, p50Ms: expect.any(Number) },
  ]);

  await bed.admin.delete(deployment.path);
  expect((await get('/traces', { agentId: deployment.id }, auditor)).items).toHaveLength(1);
  expect((await get(`/traces/${traceId}`, {}, auditor)).requests).toMatchObject([
    { kind: 'inbound', agentId: deployment.id, toolCalls: [{ agentSlug: tool.slug }, { agentSlug: tool.slug }] },
  ]);
  const shown = await cli.ok(`trace show ${traceId}`);
  expect(shown.match(/^ *(Request|Tool call|Configuration).*/gm)).toEqual([
    'Request (inbound)',
    '  Tool call',
    '  Tool call',
    `Configuration of ${deployment.name} at revision 1`,
    `Configuration of ${tool.slug} at revision 1`,
  ]);
  expect(shown).toMatch(/Model +scripted/);
});

test('a guardrail that fired is found by its name, shown and counted, without what it matched', async () => {
  const guardrails = [{ name: 'cards', check: 'pii', entities: ['card-number'], action: 'block' }];
  const agent = await bed.newAgent({ guardrails });
  await bed.call(bed.alice, sendMessage('0.3', { parts: [{ kind: 'text', text: '4111 1111 1111 1111' }] }), {}, agent);
  await bed.giveTask(bed.alice, agent);

  const cli = cliOf(bed.admin);
  const [{ traceId }, ...others] = await cli.json('trace list --guardrail cards');
  const shown = await cli.ok(`trace show ${traceId}`);
  expect([shown, others]).toEqual([expect.stringContaining('cards blocked (card-number)'), []]);
  expect(shown).not.toContain('4111 ');
  const scrape = async ({ url }) =>
    (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${bed.admin.token}` } })).text();
  const metrics = await Promise.all(bed.gateway.nodes.map(scrape));
  expect(metrics.join('')).toContain('gatehouse_guardrail_results_total{outcome="blocked"} 1');
});
