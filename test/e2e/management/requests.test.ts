import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { replyOf } from '../../support/api.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene({ flags: { 'request-timeout': '1s' } });

const agentsUrl = () => `${scene.gateway.url}/default/default/api/v1/folders/${scene.folder}/agents`;
const asAdmin = () => ({ method: 'POST', headers: { authorization: `Bearer ${scene.admin.token}` } });
const postRaw = async (body) => replyOf(await fetch(agentsUrl(), { ...asAdmin(), body, duplex: 'half' }));
const paste = (fields) => scene.register({ agentCardJson: scene.upstream.card, ...fields });

test("a refusal is a problem document, with a stable code and the caller's trace id", async () => {
  const traceId = 'ab'.repeat(16);
  const reply = await scene.admin.post(
    '/folders',
    { name: 'Shared' },
    { traceparent: `00-${traceId}-${'1'.repeat(16)}-01` },
  );
  expect(reply.headers.get('content-type')).toBe('application/problem+json');
  expect(reply.body).toEqual({
    type: 'urn:gatehouse:error:name-taken',
    title: 'Name taken',
    status: 409,
    code: 'NAME_TAKEN',
    detail: expect.stringContaining('Choose a different one'),
    traceId,
  });
});

describe('invalid input is named by its place, and never echoed', () => {
  test.each([
    [{ apiKey: 'hunter2' }, 'apiKey is not a known field'],
    [{ ['__proto__']: { isActive: 'hunter2' } }, '__proto__ is not a known field'],
    [{ timeouts: { totalMs: 'hunter2' } }, 'timeouts.totalMs is not a known field'],
    [{ headers: [{ name: 'X-Key', secret: 'hunter2' }] }, 'headers[0].secret is not a known field'],
    [{ headers: ['X-Key:hunter2'] }, 'headers[0] must be an object'],
    [{ headers: [{ name: 'Host', value: 'hunter2' }] }, 'headers[0] names Host'],
    [{ slug: undefined }, 'slug is required'],
    [{ name: 'hunter2\n.' }, 'name must be'],
    [{ tasks: 'hunter2' }, 'tasks must be one of private, shared'],
    [{ endpointUrl: ['hunter2'] }, 'endpointUrl must be'],
    [{ agentCardJson: ['hunter2'] }, 'agentCardJson must be'],
  ])('%j', async (fields, problem) => {
    const reply = await paste(fields);
    expectRefusal(reply, 400, 'INVALID_INPUT', problem);
    expect(reply.text).not.toContain('hunter2');
  });

  test.each([
    ['/folders?limit=hunter2', 'limit must be'],
    ['/folders?limit=1001', 'limit must be'],
    ['/folders?cursor=hunter2', 'cursor must be'],
    ['/folders?token=hunter2', 'token is not a known field of the query'],
    ['/traces?from=2030-02-30', 'from must be'],
    ['/folders/hunter2%zz', 'malformed'],
  ])('%s', async (path, problem) => {
    const reply = await scene.admin.get(path);
    expectRefusal(reply, 400, 'INVALID_INPUT', problem);
    expect(reply.text).not.toContain('hunter2');
  });

  test.each(['{"slug": hunter2}', '["hunter2"]', 'null', Buffer.from('{"slug":"hunter2\xff"}', 'latin1')])(
    'the body %s',
    async (body) => {
      const reply = await postRaw(body);
      expectRefusal(reply, 400, 'INVALID_INPUT', 'the body');
      expect(reply.text).not.toContain('hunter2');
    },
  );
});

describe('limits', () => {
  const headers = (count, size) =>
    Array.from({ length: count }, (_, index) => ({ name: `X-${index}`, value: 'x'.repeat(size) }));
  const cardOf = (size) => JSON.stringify(scene.upstream.card).padEnd(size);

  test('a card of 1 MiB fits beside 64 headers of 8 KiB, and no more of either does', async () => {
    expect((await paste({ agentCardJson: cardOf(2 ** 20), headers: headers(64, 8192) })).status).toBe(201);
    for (const fields of [
      { agentCardJson: cardOf(2 ** 20 + 1) },
      { headers: headers(65, 1) },
      { headers: headers(1, 8193) },
    ]) {
      expectRefusal(await paste(fields), 413, 'TOO_LARGE');
    }
  });

  test('a body is refused for its size, declared or not, and for its depth', async () => {
    const huge = ' '.repeat(5 * 2 ** 20);
    expectRefusal(await postRaw(huge), 413, 'TOO_LARGE');
    expectRefusal(await postRaw(new Blob([huge]).stream()), 413, 'TOO_LARGE');
    expectRefusal(await postRaw('['.repeat(129) + ']'.repeat(129)), 413, 'TOO_LARGE', '128 levels');
  });

  test('a body that never ends is given up on', async () => {
    const unfinished = request(agentsUrl(), asAdmin());
    unfinished.write('{');
    const [response] = await once(unfinished, 'response');
    expect(await json(response)).toMatchObject({ status: 408, code: 'CALLER_TOO_SLOW' });
    unfinished.destroy();
  });
});

test('If-Match makes a change hold only at the revision that was read', async () => {
  const { admin } = scene;
  const { path } = await scene.newAgent();
  const read = { 'if-match': (await admin.get(path)).headers.get('etag') };
  expect((await admin.patch(path, { name: 'First' }, read)).body.revision).toBe(2);

  expectRefusal(await admin.patch(path, { name: 'Second' }, read), 412, 'STALE_REVISION');
  expectRefusal(await admin.post(`${path}/refresh`, {}, read), 412, 'STALE_REVISION');
  expectRefusal(await admin.delete(path, undefined, read), 412, 'STALE_REVISION');
  expectRefusal(await admin.delete(path, undefined, { 'if-match': 'latest' }), 400, 'INVALID_INPUT');
  expect((await admin.delete(path, undefined, { 'if-match': '"2"' })).status).toBe(204);
});

describe('lists', () => {
  async function pagesOf(path, field) {
    const pages = [];
    for (let cursor = ''; cursor !== null;) {
      const { body } = await scene.admin.get(path + (cursor && `&cursor=${cursor}`));
      pages.push(body.items.map((item) => item[field]));
      cursor = body.nextCursor;
    }
    return pages;
  }

  test('agents come in pages, and are searched by slug, name and description', async () => {
    await paste({ slug: 'rain' });
    await paste({ slug: 'b' });
    await paste({ slug: 'c', name: 'RAINFALL' });
    await paste({ slug: 'd', description: 'Will it rain?' });
    const agents = `/folders/${scene.folder}/agents?limit=2`;
    expect((await pagesOf(agents, 'slug')).join(' ')).toBe('rain,b c,d');
    expect((await pagesOf(`${agents}&search=Rain`, 'slug')).join(' ')).toBe('rain,c d');
  });

  test("an agent's history comes in pages, without its neighbours' events", async () => {
    const [agent, neighbour] = [await scene.newAgent(), await scene.newAgent()];
    for (const description of ['one', 'two']) {
      for (const { path } of [neighbour, agent]) await scene.admin.patch(path, { description });
    }
    expect(await pagesOf(`${agent.path}/history?limit=2`, 'revision')).toEqual([[1, 2], [3]]);
  });
});
