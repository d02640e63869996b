import { expect, test } from 'vitest';
import { call, fetchCard, sendMessage, V1 } from '../../support/a2a.js';
import { header } from '../../support/credentials.js';
import { cardFor } from '../../support/mock-agent.js';
import { expectRefusal, useScene } from '../../support/scene.js';

const scene = useScene();
const get = (path, who = scene.admin, headers = { 'x-uipath-folderkey': scene.folder }) =>
  fetchCard(`${scene.gateway.url}/default/default/agenthub_/api/remote-a2a-agents${path}`, who.token, headers);

test('a caller finds an agent by its display name or slug, learns no upstream address, and can call it', async () => {
  const agent = await scene.newAgent({ name: 'Wetter / Zürich 100%', headers: [header('X-Key', 'key')] });
  const user = await scene.newUser('Automation User');
  const { body, text } = await get(`/${encodeURIComponent(agent.name)}`, user);
  expect(body).toMatchObject({
    id: agent.id,
    slug: agent.slug,
    isActive: true,
    createdBy: 'admin',
    folder: { key: scene.folder },
    headers: null,
  });
  expect(text).not.toContain(scene.upstream.host);
  expect(body.cachedAgentCard.supportedInterfaces).toContainEqual(
    expect.objectContaining({ url: body.a2aUrl, protocolVersion: '1.0' }),
  );
  expect((await call(body.a2aUrl, user.token, sendMessage('1.0'), V1)).status).toBe(200);
  expect((await get(`/${agent.slug}`)).body).toMatchObject({
    headers: 'X-Key:****',
    agentCardUrl: scene.upstream.cardUrl,
  });
});

test('the card of an agent that has only 0.3 has a top-level url', async () => {
  const agent = await scene.newAgent({ agentCardJson: cardFor(scene.upstream.origin, ['0.3']) });
  expect((await get(`/${agent.slug}`)).body.cachedAgentCard).toMatchObject({
    url: agent.a2aUrl,
    protocolVersion: '0.3.0',
  });
});

test('a list takes top, skip and search', async () => {
  for (const name of ['Rain', 'Sun', 'Rainbow']) await scene.newAgent({ name });
  const names = async (query) => (await get(query)).body.value.map(({ name }) => name);
  expect([await names(''), await names('?top=1&skip=1'), await names('?search=rain')]).toEqual([
    ['Rain', 'Sun', 'Rainbow'],
    ['Sun'],
    ['Rain', 'Rainbow'],
  ]);
  expectRefusal(await get('?top=-1'), 400, 'INVALID_INPUT', 'top');
});

test('a folder goes by key or by path, and without either, those that the caller may read are meant', async () => {
  const [agent, user] = [await scene.newAgent(), await scene.newUser('Automation User')];
  await scene.admin.newAgent(await scene.admin.newFolder(), { agentCardJson: scene.upstream.card, slug: agent.slug });
  const { name } = (await user.get(`/folders/${scene.folder}`)).body;
  const encoded = Buffer.from(name, 'utf16le').toString('base64');
  for (const headers of [{}, { 'x-uipath-folderpath': name }, { 'x-uipath-folderpath-encoded': encoded }]) {
    expect((await get('', user, headers)).body.value).toMatchObject([{ id: agent.id }]);
  }
  expectRefusal(await get(`/${agent.slug}`, scene.admin, {}), 400, 'INVALID_INPUT', 'several folders');
});

test('the routes take a token, access to the folder, and permission to read agents', async () => {
  const { slug } = await scene.newAgent();
  for (const path of ['', `/${slug}`]) {
    expectRefusal(await get(path, { token: 'unknown' }), 401, 'TOKEN_INVALID');
    expectRefusal(await get(path, await scene.admin.newUser()), 403, 'NO_FOLDER_ACCESS');
    expectRefusal(await get(path, await scene.newUser()), 403, 'PERMISSION_MISSING');
  }
  expectRefusal(await get('/other'), 404, 'AGENT_NOT_FOUND');
});
