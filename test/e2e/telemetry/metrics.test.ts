import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { rpc } from '../../support/a2a.js';
import { replyOf, unique } from '../../support/api.js';
import { useCallBed } from '../../support/call-bed.js';
import { startGateway } from '../../support/gateway.js';
import { expectRefusal } from '../../support/scene.js';

const SCRAPER = 'a-token-that-was-made-for-scraping-alone';
const bed = useCallBed({ env: { GATEHOUSE_METRICS_TOKEN: SCRAPER } });
const scrape = async (token) =>
  replyOf(await fetch(`${bed.gateway.url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} }));
const samples = async () =>
  Object.fromEntries(
    [...(await scrape(SCRAPER)).text.matchAll(/^(\w\S*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );

test('calls are counted as soon as they end, under labels that no caller can add to', async () => {
  await bed.giveTask(bed.alice);
  await bed.giveTask(bed.bob);
  await bed.call(bed.alice, rpc(unique('made-up')));
  const stream = await bed.openStream(bed.alice);
  const before = await samples();
  expect(before).toMatchObject({
    'gatehouse_requests_total{kind="call",method="message/send",outcome="OK"}': 2,
    'gatehouse_requests_total{kind="call",method="other",outcome="METHOD_NOT_FOUND"}': 1,
    'gatehouse_upstream_duration_seconds_bucket{kind="call",le="300"}': 2,
    'gatehouse_upstream_duration_seconds_count{kind="call"}': 2,
    'gatehouse_gateway_duration_seconds_bucket{kind="call",le="+Inf"}': 3,
    gatehouse_open_calls: 1,
  });
  const traces = (await bed.admin.get('/traces')).body.items;
  const seconds = traces.reduce((sum, { upstreamMs }) => sum + upstreamMs / 1000, 0);
  expect(before['gatehouse_upstream_duration_seconds_sum{kind="call"}']).toBeCloseTo(seconds, 6);
  stream.source.end();
  await stream.rest();

  for (let count = 0; count < 5; count++) await bed.call(bed.bob, rpc(unique('made-up')), {}, await bed.newAgent());
  expect(Object.keys(await samples())).toEqual(Object.keys(before));
});

test.skipIf(spawnSync('promtool', ['--version']).error)('promtool accepts the metrics', async () => {
  await bed.giveTask(bed.alice);
  await bed.bob.delete(bed.agent.path);
  const { text, headers } = await scrape(SCRAPER);
  const check = (input) => spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
  expect(check(text)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(check(text.replaceAll('requests_total', 'requests')).status).not.toBe(0);
  expect(headers.get('content-type')).toContain('text/plain; version=0.0.4');
});

test("they take the installation's administrator or the scraper, whose token opens nothing else", async () => {
  expect((await scrape(bed.admin.token)).status).toBe(200);
  expectRefusal(await scrape(undefined), 401, 'TOKEN_MISSING');
  expectRefusal(await scrape(`${SCRAPER}x`), 401, 'TOKEN_INVALID');
  const administrator = await bed.admin.newUser();
  await bed.admin.put(`/members/${administrator.id}`, { roles: ['Administrator'] });
  expectRefusal(await scrape(administrator.token), 403, 'PERMISSION_MISSING', 'Installation.Manage');
  const { adminToken } = (await bed.admin.post('/tenants', { name: 'other' })).body;
  expectRefusal(await scrape(adminToken), 401, 'TOKEN_FOR_OTHER_TENANT');

  for (const path of ['/status', '/folders', '/traces'])
    expectRefusal(await bed.gateway.as(SCRAPER).get(path), 401, 'TOKEN_INVALID');
  expectRefusal(await bed.call({ token: SCRAPER }), 401, 'TOKEN_INVALID');
  expect(bed.gateway.output).not.toContain(SCRAPER);
});

test("the administrator's token is refused as the scraper's", async () => {
  const env = { GATEHOUSE_METRICS_TOKEN: SCRAPER, GATEHOUSE_ADMIN_TOKEN: SCRAPER };
  await expect(startGateway({ env }).then((gateway) => gateway.stop())).rejects.toThrow('must open nothing else');
});
