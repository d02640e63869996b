import { expect, test } from 'vitest';
import { sseEvent } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { useCallBed } from '../../support/call-bed.js';
import {
  anotherServer,
  attach,
  configurationOf,
  header,
  newAsset,
  newConnection,
  startTokenEndpoint,
} from '../../support/credentials.js';

const bed = useCallBed();

/** A stream that uses an asset, and the caller's own connection or the default one. */
async function openStream(source) {
  const { admin, folder } = bed;
  const [tokens, asset, role] = [await startTokenEndpoint(), await newAsset(admin, folder), unique('role')];
  await admin.post('/roles', { name: role, permissions: ['MCPServers.View', 'Assets.View', 'Connections.Edit'] });
  const [user, home] = [await admin.newUser(folder, [role]), await admin.newFolder()];
  const shared = await newConnection(admin, home, tokens.client());
  const own = await newConnection(user, folder, { ...tokens.client(), personal: true });
  const agent = await bed.newAgent({ headers: [header('X-Key', asset.reference)], connectionId: shared.id });
  if (source === 'own') await attach(user, agent, own);
  return { admin, user, role, home, asset, shared, own, agent, stream: await bed.openStream(user, agent) };
}

async function expectAlive(stream) {
  stream.source.end(sseEvent('the last word'));
  expect(await stream.rest()).toEqual({ text: expect.stringContaining('the last word'), isComplete: true });
}

test.each([
  ['default', 'it is disabled', ({ admin, shared }) => admin.patch(shared.path, { isEnabled: false })],
  ['default', 'it has been removed', ({ admin, shared }) => admin.delete(shared.path)],
  ['default', 'its folder has been deleted', ({ admin, home }) => admin.delete(`/folders/${home}`)],
  ['default', 'detached', ({ admin, agent }) => admin.patch(agent.path, { connectionId: null })],
  ['default', 'no asset of that name', ({ admin, asset }) => admin.delete(asset.path)],
  ['default', 'Assets.View', ({ admin, role }) => admin.patch(`/roles/${role}`, { permissions: ['MCPServers.View'] })],
  ['own', 'it is disabled', ({ user, own }) => user.patch(own.path, { isEnabled: false })],
  ['own', 'detached', ({ admin, agent, user }) => admin.delete(configurationOf(agent, user))],
  [
    'own',
    'detached',
    async ({ admin, agent }) => admin.patch(agent.path, { endpointUrl: (await anotherServer()).origin }),
  ],
])('a stream on the %s connection ends with "%s", and no other does', async (source, cause, change) => {
  const [scene, other] = [await openStream(source), await bed.openStream(bed.bob)];
  expect((await change(scene)).status).toBeLessThan(300);
  expect(await scene.stream.rest()).toEqual({ text: expect.stringContaining(cause), isComplete: false });
  expect(await scene.stream.agentIsLeft).toBe(true);
  await expectAlive(other);
});

test.each([
  ['default', 'a rotated asset', ({ admin, asset }) => admin.patch(asset.path, { value: 'new' })],
  ['default', 'a new client secret', ({ admin, shared }) => admin.patch(shared.path, { clientSecret: 'new' })],
  ['default', "attaching one's own", ({ user, agent, own }) => attach(user, agent, own)],
  ['own', 'the default being disabled', ({ admin, shared }) => admin.patch(shared.path, { isEnabled: false })],
])('a stream on the %s connection outlives %s', async (source, _, change) => {
  const scene = await openStream(source);
  expect((await change(scene)).status).toBe(200);
  await expectAlive(scene.stream);
});
