import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { call, codeOf, fetchCard, rpc, sendMessage, V1 } from '../support/a2a.js';
import { getTask, UPSTREAM_KEY, useCallBed } from '../support/call-bed.js';
import { cardFor, sendJson } from '../support/mock-agent.js';
import { postChunks } from '../support/wire.js';

const bed = useCallBed();

describe('who gets through', () => {
  test('nothing reaches the agent without a token, the folder, the permission and an active agent', async () => {
    const [stranger, member] = [await bed.admin.newUser(), await bed.admin.newUser(bed.folder, [])];
    const inactive = await bed.newAgent({ isActive: false });
    const missing = { a2aUrl: bed.agent.a2aUrl.replace(bed.agent.slug, 'missing') };
    const replies = [
      await bed.call({ token: 'guess' }),
      await bed.call(stranger),
      await bed.call(stranger, undefined, {}, missing),
      await bed.call(member),
      await bed.call(bed.alice, undefined, {}, missing),
      await bed.call(bed.alice, undefined, {}, inactive),
    ];
    expect(replies.map(({ status }) => status)).toEqual([401, 403, 403, 403, 404, 400]);
    expect(replies[0].headers.get('www-authenticate')).toMatch(/^Bearer/);
    expect(replies[3].body.error.message).toContain('MCPServers.View');
    for (const { body } of replies) {
      expect(body).toMatchObject({ jsonrpc: '2.0', error: { code: expect.any(Number) } });
      expect(body.error.data[0].metadata.traceId).toMatch(/^[\da-f]{32}$/);
    }
    expect(bed.upstream.calls).toEqual([]);
  });

  test('the URL works with no slash, one or two, and its query stays at the gateway', async () => {
    const bare = bed.agent.a2aUrl.slice(0, -1);
    for (const end of ['', '/', '//', '/?token=mine']) await call(bare + end, bed.alice.token);
    expect(bed.upstream.calls.map(({ url }) => url)).toEqual(Array(4).fill('/rpc'));
  });
});

describe('versions', () => {
  test.each([
    [undefined, '', '0.3'],
    ['', '', '0.3'],
    ['0.3.0', '', '0.3'],
    ['1.0', '', '1.0'],
    ['1.0.7', '', '1.0'],
    [undefined, '?A2A-Version=1.0', '1.0'],
    ['0.3', '?A2A-Version=1.0', '0.3'],
  ])('the header %j with the query %j picks the %s endpoint', async (header, query, version) => {
    const { origin } = bed.upstream;
    const agentCardJson = { ...cardFor(`${origin}/0.3`, ['0.3']), ...cardFor(`${origin}/1.0`, ['1.0']) };
    const { a2aUrl } = await bed.newAgent({ agentCardJson });
    await call(a2aUrl + query, bed.alice.token, sendMessage(), header === undefined ? {} : { 'a2a-version': header });
    expect(bed.upstream.calls).toMatchObject([{ url: `/${version}`, headers: { 'a2a-version': version } }]);
  });

  test.each([
    ['1.0', '0.3'],
    ['0.3', '1.0'],
    ['1.1', '1.0'],
  ])('asking for %s of a %s agent is refused, naming both', async (asked, offered) => {
    const agent = await bed.newAgent({ agentCardJson: cardFor(bed.upstream.origin, [offered]) });
    const { status, body } = await bed.call(bed.alice, sendMessage(), { 'a2a-version': asked }, agent);
    expect({ status, ...body }).toMatchObject({ status: 400, id: 1, error: { code: -32009 } });
    expect(body.error.message).toContain(asked);
    expect(body.error.message).toContain(offered);
    expect(bed.upstream.calls).toEqual([]);
  });
});

describe('headers', () => {
  const extensions = { 'a2a-extensions': 'urn:one', 'x-a2a-extensions': 'urn:two' };
  const others = (...names) => Object.fromEntries(names.map((name) => [name, 'private']));

  test('the agent gets the allow-listed ones and its key, and nothing that tells who called', async () => {
    const allowed = { ...extensions, accept: '*/*', 'last-event-id': '7', 'content-type': 'application/a2a+json' };
    const telling = others(
      'cookie',
      'user-agent',
      'x-forwarded-for',
      'forwarded',
      'tracestate',
      'baggage',
      'x-api-key',
    );
    const body = JSON.stringify(sendMessage());
    await postChunks(bed.agent.a2aUrl, bed.alice.token, [body], { ...allowed, ...telling });
    expect(bed.upstream.calls[0].headers).toEqual({
      ...allowed,
      host: bed.upstream.host,
      connection: 'keep-alive',
      'content-length': String(body.length),
      'a2a-version': '0.3',
      'x-api-key': UPSTREAM_KEY,
      'x-gatehouse-hop': (await bed.status()).installationId,
      traceparent: expect.stringMatching(/^00-[\da-f]{32}-[\da-f]{16}-0[01]$/),
    });
  });

  test.each([
    ['application/json', 200, '{"result":{}}'],
    ['text/event-stream', 200, 'data: {}\n\n'],
    ['application/json', 500, '{"jsonrpc":"2.0","error":{"code":-32603}}'],
  ])('the caller gets only the allow-listed ones of a %s reply with status %i', async (type, status, text) => {
    const allowed = { ...extensions, 'content-type': type, 'retry-after': '3', 'cache-control': 'no-store' };
    const telling = others('set-cookie', 'server', 'via', 'location', 'link', 'etag', 'www-authenticate', 'alt-svc');
    bed.upstream.onCall = (_, response) => response.writeHead(status, { ...allowed, ...telling }).end(text);
    const reply = await bed.call(bed.alice);
    expect(reply).toMatchObject({ status, text });
    expect(Object.fromEntries(reply.headers)).toMatchObject(allowed);
    expect([...reply.headers.values()]).not.toContain('private');
  });
});

describe('what the agent might read differently', () => {
  const message = JSON.stringify(sendMessage());
  test.each([
    ['a batch', `[${message}]`, {}, -32600],
    ['positional params', rpc('tasks/get', ['rejected-value']), {}, -32602],
    ['a twin field', sendMessage('1.0', { taskId: '', task_id: 'rejected-value' }), {}, -32600],
    ['broken JSON', '{"method": rejected-value', {}, -32700],
    ['a compressed body', gzipSync(message), { 'content-encoding': 'gzip' }, -32600],
    ['a body that claims to be compressed', message, { 'content-encoding': 'br' }, -32600],
    ['another charset', message, { 'content-type': 'application/json; charset=utf-7' }, -32600],
    ['a second charset', message, { 'content-type': 'application/json; charset=utf-8; charset=utf-7' }, -32600],
    ['a form', message, { 'content-type': 'application/x-www-form-urlencoded' }, -32600],
  ])('%s is refused, without an echo', async (_, body, headers, code) => {
    const reply = await bed.call(bed.alice, body, headers);
    expect(reply).toMatchObject({ status: 400, body: { error: { code } } });
    expect(reply.text).not.toContain('rejected-value');
    expect(bed.upstream.calls).toEqual([]);
  });

  test('UTF-8 may be named as the charset', async () => {
    const reply = await bed.call(bed.alice, message, { 'content-type': 'Application/JSON; charset="UTF-8"' });
    expect(reply.body.result.kind).toBe('task');
  });

  test.each(['tasks/send', 'tasks/list', 'TASKS/GET', 'constructor'])(
    'the method %s passes only if an editor lists it or tasks are shared',
    async (method) => {
      const request = rpc(method, {});
      expect(await bed.call(bed.alice, request)).toMatchObject({ status: 200, body: { error: { code: -32601 } } });
      expect(bed.upstream.calls).toEqual([]);
      for (const fields of [{ extraMethods: [method] }, { tasks: 'shared' }]) {
        await bed.call(bed.alice, request, {}, await bed.newAgent(fields));
      }
      expect(bed.upstream.calls).toHaveLength(2);
    },
  );
});

test('push notifications pass until an editor switches them off, which the card then says', async () => {
  const agent = await bed.newAgent();
  const { id } = await bed.giveTask(bed.alice, agent);
  const hook = { url: 'https://hooks.invalid/' };
  const requests = [
    rpc('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: hook }),
    ...['get', 'list', 'delete'].map((verb) => rpc(`tasks/pushNotificationConfig/${verb}`, { id })),
    ...['Create', 'Get', 'Delete'].map((verb) => rpc(`${verb}TaskPushNotificationConfig`, { taskId: id })),
    rpc('ListTaskPushNotificationConfigs', { taskId: id }),
    rpc('message/send', { configuration: { pushNotificationConfig: hook } }),
    rpc('SendStreamingMessage', { configuration: { task_push_notification_config: hook } }),
  ];
  const codes = () =>
    Promise.all(requests.map(async (request) => (await bed.call(bed.alice, request, {}, agent)).body.error?.code));
  expect(await codes()).toEqual(requests.map(() => undefined));

  await bed.edit(agent, { pushNotifications: false });
  bed.upstream.calls.length = 0;
  expect(await codes()).toEqual(requests.map(() => -32003));
  expect(bed.upstream.calls).toEqual([]);
  expect((await fetchCard(agent.a2aCardUrl, bed.alice.token)).body.capabilities.pushNotifications).toBe(false);
  expect((await bed.call(bed.alice, getTask(id), {}, agent)).body.result.id).toBe(id);
});

describe.each([
  ['agent/getAuthenticatedExtendedCard', {}, (card) => card.url],
  ['GetExtendedAgentCard', V1, (card) => card.supportedInterfaces[0].url],
])('the reply to %s', (method, headers, urlIn) => {
  const ask = (agent?) => bed.call(bed.alice, rpc(method, undefined, 'ask'), headers, agent);

  test.each(['private', 'shared'])('is served like any card when tasks are %s', async (tasks) => {
    bed.answerWith({
      ...cardFor('https://inner.invalid/rpc'),
      description: `Extended, at inner.invalid and ${bed.upstream.host}`,
      securitySchemes: { own: { type: 'apiKey', in: 'header', name: 'X-Api-Key' } },
      signatures: [{ protected: 'e30', signature: 'c2ln' }],
    });
    const agent = await bed.newAgent({ tasks });
    const { body, text } = await ask(agent);
    expect(body).toMatchObject({ id: 'ask', result: { description: expect.stringContaining('Extended') } });
    expect(urlIn(body.result)).toBe(agent.a2aUrl);
    for (const hidden of ['inner.invalid', bed.upstream.host, 'X-Api-Key', 'c2ln']) expect(text).not.toContain(hidden);
  });

  test("passes if it is the agent's error, and not if it is no card or too large", async () => {
    const refusal = { jsonrpc: '2.0', id: 'ask', error: { code: -32007, message: 'None' } };
    bed.upstream.onCall = (_, response) => sendJson(response, refusal);
    expect((await ask()).body).toEqual(refusal);
    for (const result of [[bed.upstream.card], { ...bed.upstream.card, description: 'x'.repeat(1024 * 1024) }]) {
      bed.answerWith(result);
      expect(codeOf(await ask())).toBe('REPLY_UNUSABLE');
    }
  });
});
