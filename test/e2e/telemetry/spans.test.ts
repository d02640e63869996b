import { expect, onTestFinished, test } from 'vitest';
import { call, sendMessage } from '../../support/a2a.js';
import { eventually } from '../../support/call-bed.js';
import { attributesOf, spansIn } from '../../support/collector.js';
import { anotherServer } from '../../support/credentials.js';
import { startGateway } from '../../support/gateway.js';

const KEY = 'collector-key';

async function exporting(env = {}) {
  const [collector, upstream] = [await anotherServer(), await anotherServer()];
  collector.onCall = (_, response) => response.end();
  const gateway = await startGateway({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.origin}/base/`,
      OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${KEY}`,
      ...env,
    },
  });
  onTestFinished(gateway.stop);
  const agent = await gateway.admin.newAgent(await gateway.admin.newFolder(), { agentCardJson: upstream.card });
  const send = (headers = {}, body = sendMessage()) => call(agent.a2aUrl, gateway.adminToken, body, headers);
  return { collector, upstream, gateway, agent, send };
}

test("a span stands between the caller's and the agent's, and the last ones leave at shutdown", async () => {
  const { collector, upstream, gateway, agent, send } = await exporting({ OTEL_SERVICE_NAME: 'edge' });
  const [traceId, parentSpanId] = ['a'.repeat(32), 'b'.repeat(16)];
  await send(
    { traceparent: `00-${traceId}-${parentSpanId}-01` },
    sendMessage('0.3', { parts: [{ text: 'confidential' }] }),
  );
  await send({ traceparent: `00-${'c'.repeat(32)}-${parentSpanId}-00` });
  await upstream.stop();
  await send();
  expect(await gateway.kill('SIGTERM')).toBe(0);

  const [served, failed, ...others] = collector.calls.flatMap(spansIn);
  expect(served).toMatchObject({ traceId, parentSpanId, name: 'call message/send', kind: 2, service: 'edge' });
  expect(upstream.calls[0].headers.traceparent).toBe(`00-${traceId}-${served.spanId}-01`);
  expect(attributesOf(served)).toMatchObject({
    'gen_ai.agent.name': agent.slug,
    'gatehouse.agent.revision': 1,
    'gatehouse.tenant': 'default/default',
  });
  expect(Math.abs(Number(served.startTimeUnixNano) / 1e6 - Date.now())).toBeLessThan(120_000);
  expect(BigInt(served.endTimeUnixNano)).toBeGreaterThan(BigInt(served.startTimeUnixNano));
  expect([failed.parentSpanId, failed.status, others]).toEqual([
    undefined,
    { code: 2, message: 'AGENT_UNREACHABLE' },
    [],
  ]);

  const { url, headers } = collector.calls[0];
  expect([url, headers.authorization, headers['content-type']]).toEqual([
    '/base/v1/traces',
    `Bearer ${KEY}`,
    'application/x-protobuf',
  ]);
  const sent = Buffer.concat(collector.calls.map(({ bytes }) => bytes));
  for (const secret of ['confidential', upstream.host, gateway.adminToken]) expect(sent.includes(secret)).toBe(false);
});

test('calls, their traces and a shutdown all go on while the collector never answers', async () => {
  const { collector, gateway, send } = await exporting({
    OTEL_BSP_MAX_QUEUE_SIZE: '5',
    OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
  });
  collector.onCall = () => {};
  await send();
  await eventually(() => collector.calls.length).toBe(1);
  for (let count = 0; count < 20; count++) expect((await send()).status).toBe(200);

  expect((await gateway.admin.get('/traces')).body.items).toHaveLength(21);
  const metrics = await fetch(`${gateway.url}/metrics`, { headers: { authorization: `Bearer ${gateway.adminToken}` } });
  expect(await metrics.text()).toContain('gatehouse_spans_dropped_total 15\n');
  expect([await gateway.kill('SIGTERM'), collector.calls.length]).toEqual([0, 1]);
  expect(gateway.output).not.toContain(KEY);
});
