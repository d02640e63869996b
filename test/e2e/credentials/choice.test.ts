import { describe, expect, test } from 'vitest';
import { attach, header, newAsset, newConnection, sentOnCall, startTokenEndpoint } from '../../support/credentials.js';
import { useScene } from '../../support/scene.js';

const scene = useScene();

const COMBINATIONS = ['user', 'application'].flatMap((kind) =>
  [true, false].flatMap((hasOwn) =>
    [true, false].flatMap((hasDefault) =>
      ['none', 'literal', 'asset'].flatMap((authorization) =>
        [true, false].map((hasAssetHeader) => ({ kind, hasOwn, hasDefault, authorization, hasAssetHeader })),
      ),
    ),
  ),
);

/** Which client a token was issued to, or any other value as it is. */
const credentialsIn = (headers) => [headers.authorization?.replace(/-\d+$/, ''), headers['x-key'], headers['x-fixed']];

test.each(COMBINATIONS)(
  '$kind, own $hasOwn, default $hasDefault, Authorization $authorization, asset header $hasAssetHeader',
  async ({ kind, hasOwn, hasDefault, authorization, hasAssetHeader }) => {
    const { admin, folder, upstream } = scene;
    const tokens = await startTokenEndpoint();
    const caller = await admin[kind === 'user' ? 'newUser' : 'newApplication'](folder, ['Folder Administrator']);
    const asset = await newAsset(admin, folder, { value: 'from an asset' });
    const own = await newConnection(caller, folder, { ...tokens.client('own'), personal: true });
    const shared = await newConnection(admin, folder, tokens.client('shared'));
    const [configured, resolved] = {
      none: [],
      literal: ['Bearer literal', 'Bearer literal'],
      asset: [`Bearer ${asset.reference}`, 'Bearer from an asset'],
    }[authorization];
    const headers = [
      header('X-Fixed', 'fixed'),
      ...(configured ? [header('Authorization', configured)] : []),
      ...(hasAssetHeader ? [header('X-Key', asset.reference)] : []),
    ];
    const ofRegistration = hasDefault ? 'Bearer shared' : resolved;
    const ofCaller = hasOwn ? 'Bearer own' : ofRegistration;
    const others = [hasAssetHeader ? 'from an asset' : undefined, 'fixed'];

    const agent = await scene.newAgent({ headers, connectionId: hasDefault ? shared.id : null }, caller);
    expect(credentialsIn(upstream.gets.at(-1).headers), 'registration').toEqual([ofRegistration, ...others]);

    if (hasOwn) expect((await attach(caller, agent, own)).body.state).toBe('Active');
    expect(credentialsIn(await sentOnCall(upstream, agent, caller)), 'call').toEqual([ofCaller, ...others]);
    const names = upstream.calls[0].rawHeaders.filter((name) => name.toLowerCase() === 'authorization');
    expect(names).toHaveLength(ofCaller ? 1 : 0);

    upstream.gets.length = 0;
    expect((await caller.post(`${agent.path}/refresh`)).status).toBe(200);
    expect(credentialsIn(upstream.gets.at(-1).headers), 'refresh').toEqual([ofCaller, ...others]);

    expect(credentialsIn(await sentOnCall(upstream, agent, admin)), "another's call").toEqual([
      ofRegistration,
      ...others,
    ]);
  },
);

describe('the order of choice', () => {
  test('gives an application no connection of the person who created it', async () => {
    const [tokens, agent] = [await startTokenEndpoint(), await scene.newAgent()];
    const admin = { ...scene.admin, id: (await scene.admin.get('/me')).body.id };
    await attach(admin, agent, await newConnection(admin, scene.folder, { ...tokens.client('admin'), personal: true }));
    const application = await admin.newApplication(scene.folder);
    expect((await sentOnCall(scene.upstream, agent, admin)).authorization).toBe('Bearer admin-1');
    expect((await sentOnCall(scene.upstream, agent, application)).authorization).toBeUndefined();
  });

  test('never looks up the asset of an Authorization header that a connection overrides', async () => {
    const connection = await newConnection(scene.admin, scene.folder, (await startTokenEndpoint()).client());
    const agent = await scene.newAgent({
      connectionId: connection.id,
      headers: [header('AUTHORIZATION', '%ASSETS/Missing%')],
    });
    await scene.admin.post('/roles', { name: 'Caller without assets', permissions: ['MCPServers.View'] });
    const caller = await scene.newUser('Caller without assets');
    expect((await sentOnCall(scene.upstream, agent, caller)).authorization).toMatch(/^Bearer shared-\d$/);
  });

  test('is named in the trace', async () => {
    const [tokens, user] = [await startTokenEndpoint(), await scene.newUser('Automation User')];
    const asset = await newAsset(scene.admin, scene.folder);
    const agent = await scene.newAgent({ headers: [header('X-Key', asset.reference)] });
    await sentOnCall(scene.upstream, agent, user);
    await scene.admin.patch(agent.path, {
      connectionId: (await newConnection(scene.admin, scene.folder, tokens.client())).id,
    });
    await sentOnCall(scene.upstream, agent, user);
    await attach(user, agent, await newConnection(user, scene.folder, { ...tokens.client(), personal: true }));
    await sentOnCall(scene.upstream, agent, user);
    const { items } = (await scene.admin.get(`/traces?agentId=${agent.id}`)).body;
    expect(items.map(({ credential }) => credential)).toEqual(['own-connection', 'default-connection', 'assets']);
  });
});
