import { getGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OtlpExporter } from '../../../src/adapters/telemetry/otlp-exporter.js';
import { readOtlp } from '../../../src/infrastructure/settings/otlp.js';
import { trace } from '../../../src/infrastructure/testing/contracts/samples.js';
import { attributesOf, spansIn } from '../../support/collector.js';
import { sendJson, startMockAgent } from '../../support/mock-agent.js';

const recorded = (fields = {}) => trace(1.9e12, { sampled: undefined, ...fields });
const soon = (read) => expect.poll(read, { timeout: 30_000, interval: 10 });

async function open(env = {}, ...replies) {
  const collector = await startMockAgent();
  collector.onCall = (_, response) => (replies.shift() ?? (() => response.end()))(response);
  const options = readOtlp({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin, ...env });
  const log = { warn: vi.fn(), error: vi.fn() };
  const exporter = new OtlpExporter(options, getGlobalDispatcher(), () => ({ tenant: 'a/b', agent: null }), log);
  onTestFinished(() => exporter.close().then(collector.stop));
  return { collector, exporter, log, spans: () => collector.calls.flatMap(spansIn) };
}

test.each([
  ['http/protobuf', 'none'],
  ['http/json', 'gzip'],
])(
  'in %s, a tool call is a client span under its turn, and no id can spoil the batch',
  async (protocol, compression) => {
    const { exporter, spans } = await open({
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
      OTEL_EXPORTER_OTLP_COMPRESSION: compression,
    });
    const turn = recorded({ kind: 'inbound' });
    exporter.offer([recorded({ kind: 'tool', traceId: turn.traceId, parentSpanId: turn.spanId }), turn]);
    await exporter.close();
    expect(spans()).toMatchObject([
      { name: 'tool message/send', kind: 3, traceId: turn.traceId, parentSpanId: turn.spanId },
      { name: 'inbound message/send', kind: 2, spanId: turn.spanId, endTimeUnixNano: '1900000000000940000' },
    ]);
    expect(attributesOf(spans()[0])['gatehouse.task.id']).toBe(turn.taskId.replace('\ud800', '\ufffd'));
  },
);

test('a batch is sent again after a passing failure, with one warning that quotes nothing', async () => {
  const busy = (response) => response.writeHead(503, { 'retry-after': '0.01' }).end('echoed-key');
  const { exporter, collector, log } = await open({}, busy, (response) => response.destroy());
  exporter.offer([recorded()]);
  await soon(() => exporter.exported).toBe(1);
  expect(collector.calls.map(({ bytes }) => bytes)).toEqual(Array(3).fill(collector.calls[0].bytes));
  expect(log.warn.mock.calls).toEqual([[{ cause: 'it answered HTTP 503' }, expect.any(String)]]);
});

test.each([
  ['refuses', (response) => response.writeHead(400).end(), 3],
  ['redirects', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), 3],
  ['partly rejects', (response) => sendJson(response, { partialSuccess: { rejectedSpans: '2' } }), 2],
  ['accepts in words of its own', (response) => response.end('thanks'), 0],
])('a batch that the collector %s is counted, and not sent again', async (_, reply, dropped) => {
  const { exporter, collector } = await open({ OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' }, reply);
  exporter.offer([recorded(), recorded(), recorded()]);
  await soon(() => [exporter.exported, exporter.dropped]).toEqual([3 - dropped, dropped]);
  expect(collector.calls).toHaveLength(1);
});

test.each([
  ['parentbased_always_on', ['low', 'high', 'child', 'tool', 'own tool']],
  ['always_on', ['low', 'high', 'child', 'unsampled', 'tool', 'own tool']],
  ['traceidratio', ['low']],
  ['parentbased_traceidratio', ['low', 'child', 'tool']],
])('the sampler %s keeps %j', async (sampler, kept) => {
  const { exporter, spans } = await open({ OTEL_TRACES_SAMPLER: sampler, OTEL_TRACES_SAMPLER_ARG: '0.5' });
  const [high, parentSpanId] = ['f'.repeat(32), '1'.repeat(16)];
  exporter.offer([
    recorded({ taskId: 'low', traceId: '1'.repeat(32) }),
    recorded({ taskId: 'high', traceId: high }),
    recorded({ taskId: 'child', traceId: high, parentSpanId, sampled: true }),
    recorded({ taskId: 'unsampled', traceId: high, parentSpanId, sampled: false }),
    recorded({ taskId: 'tool', traceId: high, parentSpanId, kind: 'tool', sampled: true }),
    recorded({ taskId: 'own tool', traceId: high, parentSpanId, kind: 'tool' }),
  ]);
  await exporter.close();
  expect(spans().map((span) => attributesOf(span)['gatehouse.task.id'])).toEqual(kept);
});
