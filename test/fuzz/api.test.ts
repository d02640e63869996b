import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { schemaOf } from '../../src/application/api/json-schema.js';
import { parametersIn } from '../../src/application/api/route.js';
import { OPERATIONS, routes } from '../../src/application/api/routes.js';
import { ExportCheck } from '../../src/application/audit/export-format.js';
import { call, codeOf, rpc } from '../support/a2a.js';
import { furnishFolder, withIssuer } from '../support/furnished.js';
import { startGateway } from '../support/gateway.js';
import { seeded } from '../support/json-spellings.js';
import { sendJson, startMockAgent } from '../support/mock-agent.js';
import { anyValue, awkwardText, damaged, scratched } from './damage.js';
import { REQUESTS, RESULTS, TASK } from './samples.js';

let gateway, upstream, furnished;
beforeAll(async () => {
  upstream = await startMockAgent();
  gateway = await startGateway(withIssuer(upstream));
  furnished = await furnishFolder(gateway, upstream);
});
afterAll(() => Promise.all([gateway.stop(), upstream.stop()]));

/** A store that refuses a value looks unavailable, which is as much a bug here. */
const expectNoBug = (reply) =>
  expect(String(codeOf(reply)), gateway.output.slice(-2000)).not.toMatch(
    /INTERNAL_ERROR|STORE_UNAVAILABLE|HISTORY_DAMAGED/,
  );

const mostly = (usual, rare) => fc.oneof({ weight: 9, arbitrary: usual }, rare);

/** Mostly what the schema asks for. The only host in any URL is the test's own agent. */
function valuesOf(schema, name = '') {
  const { type, properties, required, items, anyOf, minimum = 0, maximum = 10, pattern } = schema;
  if (anyOf) return fc.oneof(...anyOf.map((each) => valuesOf(each, name)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (properties) {
    const fields = Object.entries(properties).map(([key, each]) => {
      const values = mostly(valuesOf(each, key), anyValue);
      return [
        key,
        required.includes(key) ? values : fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, values),
      ];
    });
    return fc.record(Object.fromEntries(fields));
  }
  if (type === 'array') return fc.array(valuesOf(items, name), { maxLength: 2 });
  if (type === 'integer' || type === 'number') return fc.constantFrom(minimum, minimum + 1, maximum);
  if (type === 'boolean') return fc.boolean();
  if (type === 'null') return fc.constant(null);
  if (name === 'agentCardJson') return anyValue.map((skills) => ({ ...upstream.card, skills }));
  if (/url$/i.test(name)) return awkwardText.map((text) => `${upstream.origin}/${text}`);
  const known = fc.constantFrom(...Object.values(furnished.ids), 'Auditor', '2030-01-01T00:00:00Z', '1');
  const fitting = pattern
    ? fc.constantFrom('plain', 'a-1', furnished.ids.identityId)
    : fc.stringMatching(/^[a-z]{1,8}$/);
  return fc.oneof(awkwardText, known, fitting);
}

const inUrl = (value) => encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed());

function requestsOf(name) {
  const { path, query, body } = routes[name];
  const part = (codec) => (codec ? valuesOf(schemaOf(codec)) : fc.constant(undefined));
  // A client would take dots for a step up the path.
  const segment = awkwardText.map((text) => text.toWellFormed().replace(/^\.*$/, '-'));
  const strays = parametersIn(path).map((each) => segment.map((text) => ({ [each]: text })));
  return fc.record({
    others: mostly(fc.constant({}), fc.oneof(fc.constant({}), ...strays)),
    query: part(query),
    body: part(body),
  });
}

test('no damaged call, and no damaged reply, meets a bug', async () => {
  const { agent, deployment } = furnished;
  const guardrails = [{ name: 'g', check: 'pii', action: 'redact' }];
  const guarded = await gateway.admin.newAgent(furnished.ids.folderKey, { agentCardJson: upstream.card, guardrails });
  const listing = {
    contextId: 'c',
    pageSize: 1,
    pageToken: '',
    status: 'TASK_STATE_WORKING',
    statusTimestampAfter: '2020-01-01T00:00:00Z',
  };
  const requests = damaged(
    ...REQUESTS,
    rpc('ListTasks', listing),
    rpc('GetTask', { id: 'task' }),
    rpc('GetExtendedAgentCard'),
  );
  const results = damaged(...RESULTS, { tasks: [TASK] }, upstream.card);
  const header = awkwardText.map((text) => text.replace(/[^ -~\xa0-\xff]/g, ''));
  const headers = fc.dictionary(
    fc.constantFrom('a2a-version', 'a2a-extensions', 'accept', 'traceparent', 'content-type'),
    header,
    { maxKeys: 1 },
  );
  const urls = fc.constantFrom(...[agent, guarded, deployment].map(({ a2aUrl }) => a2aUrl));
  await fc.assert(
    fc.asyncProperty(urls, requests, headers, results, async (url, request, given, result) => {
      upstream.onCall = (_, response) => sendJson(response, { jsonrpc: '2.0', id: 1, result });
      expectNoBug(await call(url, gateway.admin.token, JSON.stringify(request), given));
    }),
    seeded(400),
  );
});

// What is removed last is still there for the others.
const [removals, others] = [true, false].map((is) =>
  OPERATIONS.filter((name) => (routes[name].method === 'DELETE') === is),
);

test.each([...others, ...removals.toReversed()])('no request to %s meets a bug', async (name) => {
  const { method, query, body } = routes[name];
  await fc.assert(
    fc.asyncProperty(requestsOf(name), async ({ others, query = {}, body }) => {
      const given = Object.entries(query).filter(([, value]) => value !== undefined);
      const search = given.map(([key, value]) => `${key}=${inUrl(value)}`).join('&');
      expectNoBug(await gateway.admin[method.toLowerCase()](`${furnished.pathOf(name, others)}?${search}`, body));
    }),
    seeded((query ?? body) ? 30 : 3),
  );
});

test.each(['jsonl', 'csv'])(
  'all that got in is exported as %s, and no damaged export passes for sound',
  async (format) => {
    const passes = (text) => {
      const check = new ExportCheck();
      check.take(text.split('\n'));
      return 'right' in check.end();
    };
    const exportOf = async (query) => (await gateway.admin.get(`/audit/export?format=${format}${query}`)).text;
    expect(passes(await exportOf(''))).toBe(true);
    const sound = await exportOf('&type=FolderCreated');
    fc.assert(
      fc.property(
        scratched(fc.constant(sound)),
        (text) => passes(text) === (text.replace(/(\n\s*)+$/, '') === sound.trimEnd()),
      ),
      seeded(500),
    );
  },
);

test('afterwards nothing is in the log, the history verifies, and the gateway starts from it', async () => {
  expect(gateway.output).not.toMatch(/"level":50|Warning/);
  expect((await gateway.admin.post('/audit/verify', {})).body).toMatchObject({ ok: true });
  await gateway.kill();
  await gateway.start();
  expect((await gateway.admin.get('/me')).status).toBe(200);
});
