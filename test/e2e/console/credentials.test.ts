import { describe, expect, test } from 'vitest';
import { call, codeOf } from '../../support/a2a.js';
import {
  complete,
  consoleScene,
  dialogOf,
  expectSound,
  fillIn,
  follow,
  goTo,
  hasBrowser,
  panelOf,
  press,
  rowOf,
  submit,
  takeSecret,
  textOf,
} from '../../support/console.js';
import {
  attach,
  linkFor,
  newAsset,
  newConnection,
  sentOnCall,
  startOAuthServer,
  startTokenEndpoint,
} from '../../support/credentials.js';
import { connectRelay } from '../../support/relay.js';

const UPSTREAM = 'From the gateway to the agent';

describe.skipIf(!hasBrowser)('credentials in the console', () => {
  const scene = consoleScene();
  const sent = (agent, who = scene.admin) => sentOnCall(scene.upstream, agent, who);

  test('an asset is stored, put in a header beside one that is kept, rotated and removed', async () => {
    const agent = await scene.newAgent({ headers: [{ name: 'X-Kept', value: 'kept-secret' }] });
    const page = await scene.visit('assets');
    await complete(page, 'New asset', { Name: 'Key', Value: 'first-secret', Description: 'For the weather' }, 'Create');
    await complete(
      page,
      'New asset',
      { Name: 'Login', Type: { choose: 'Credential' }, 'User name': 'ada', Password: 'pw' },
      'Create',
    );
    await expectSound(page, 'assets');

    await goTo(page, 'Remote agents');
    await follow(page, agent.name);
    await follow(page, 'Credentials');
    await press(panelOf(page, UPSTREAM), 'Edit');
    const stored = await page.getByLabel('Headers').inputValue();
    expect(stored).toBe('X-Kept: ****');
    await expectSound(page, 'source-dialog');
    await submit(page, { Headers: `${stored}\nX-Key: %ASSETS/Key%\nX-Login: %ASSETS/Login%` }, 'Save');
    expect(await sent(agent)).toMatchObject({ 'x-kept': 'kept-secret', 'x-key': 'first-secret', 'x-login': 'pw' });

    await goTo(page, 'Assets');
    await complete(page, 'Edit Key', { Description: 'Described again' }, 'Save');
    expect((await sent(agent))['x-key']).toBe('first-secret');
    await complete(page, 'Edit Key', { 'Give it a new value': true, Value: 'second-secret' }, 'Save');
    expect((await sent(agent))['x-key']).toBe('second-secret');
    expect(await page.content()).not.toMatch(/(kept|first|second)-secret/);
    await press(page, 'Remove Key');
    await textOf(dialogOf(page)).toContain(agent.slug);
    await submit(page, {}, 'Remove');
    expect((await scene.read('assets')).items.map(({ name }) => name)).toEqual(['Login']);
  });

  test("a secret that someone else has rotated is approved for the agent's addresses, once those are shown", async () => {
    const developer = await scene.newUser('Automation Developer');
    const asset = await newAsset(developer, scene.folder);
    const agent = await scene.newAgent({ headers: [{ name: 'X-Key', value: asset.reference }] }, developer);
    await scene.admin.patch(asset.path, { value: 'rotated' });
    const page = await scene.visit(`agents/${agent.slug}`);
    await press(page, 'Approve…');
    await press(page, 'Show the addresses');
    await textOf(dialogOf(page).getByRole('status')).toContain(scene.upstream.origin);
    expect(codeOf(await call(agent.a2aUrl, developer.token))).toBe('SECRET_NOT_APPROVED');
    await submit(page, {}, 'Trust and continue');
    await textOf(page).not.toContain('Approve…');
    expect((await sent(agent))['x-key']).toBe('rotated');
  });

  test("a shared connection is created, tested, made an agent's default, disabled and removed", async () => {
    const [agent, endpoint] = [await scene.newAgent(), await startTokenEndpoint()];
    const page = await scene.visit('connections');
    await press(page, 'New connection');
    await expectSound(page, 'connection-dialog');
    const terms = { 'Token URL': `${endpoint.origin}/token`, 'Client id': 'billing', 'Client secret': 's3cret' };
    await submit(
      page,
      { Name: 'Billing', Kind: { choose: 'OAuth client credentials' }, ...terms, 'Share it in this folder': true },
      'Create',
    );
    await press(page, 'Test');
    await textOf(page).toContain('Billing gives a token');
    await expectSound(page, 'connections');

    const credentials = await scene.visit(`agents/${agent.slug}/credentials`);
    await complete(panelOf(credentials, UPSTREAM), 'Edit', { 'Default connection': { choose: 'Billing' } }, 'Save');
    await textOf(panelOf(credentials, 'Your calls')).toMatch(/Active.*The agent's default: Billing/s);
    expect((await sent(agent)).authorization).toMatch(/^Bearer billing-/);

    await complete(page, 'Edit Billing', { Enabled: false }, 'Save');
    await textOf(rowOf(page, 'Billing')).toContain('Disabled');
    await credentials.reload();
    await textOf(panelOf(credentials, 'Your calls')).toContain('Unavailable');
    await complete(page, 'Remove Billing', {}, 'Remove');
    await textOf(page).toContain('No connections yet');
  });

  test('a user creates, attaches and authorizes a connection of their own, and an administrator detaches it', async () => {
    const [agent, oauth, ada] = [
      await scene.newAgent(),
      await startOAuthServer(),
      await scene.newUser('Automation User'),
    ];
    const page = await scene.visit(`agents/${agent.slug}/credentials`, ada);
    await press(page, 'Use your own');
    const { authorizationUrl, tokenUrl, clientId } = oauth.userClient;
    const terms = { 'Authorization URL': authorizationUrl, 'Token URL': tokenUrl, 'Client id': clientId };
    await complete(page, 'New personal connection', { Name: 'Calendar', ...terms }, 'Create');
    await dialogOf(page).getByRole('option', { name: 'Calendar' }).waitFor({ state: 'attached' });
    await submit(page, {}, 'Attach');
    await textOf(panelOf(page, 'Your calls')).toMatch(/Requires authentication.*Your own: Calendar/s);
    await expectSound(page, 'own-connection');

    await press(page, 'Authorize');
    await press(page, 'Continue');
    await textOf(panelOf(page, 'Your calls')).toMatch(/Active.*Your own: Calendar/s);
    expect(page.url()).toBe(`${scene.gateway.url}/#/folders/${scene.folder}/agents/${agent.slug}/credentials`);
    expect((await sent(agent, ada)).authorization).toBe(`Bearer ${oauth.issued[0].reply.access_token}`);

    const bob = await scene.newUser('Automation User');
    await attach(bob, agent, await newConnection(bob, scene.folder, { ...oauth.userClient, personal: true }));
    const overview = await scene.visit(`agents/${agent.slug}/credentials`);
    await textOf(rowOf(overview, ada.name)).toContain('Active');
    await textOf(rowOf(overview, bob.name)).toContain('Requires authentication');
    await expectSound(overview, 'credentials');
    await complete(overview, `Detach the connection of ${ada.name}`, {}, 'Detach');
    expect((await sent(agent, ada)).authorization).toBeUndefined();
  });

  test('a link that was asked for elsewhere authorizes nothing, though its own user opens it', async () => {
    const oauth = await startOAuthServer();
    const connection = await newConnection(scene.admin, scene.folder, oauth.userClient);
    const page = await scene.visit('connections');
    await page.goto(await linkFor(scene.admin, connection, { returnToConsole: true }));
    await textOf(page.getByRole('alert')).toContain('not begun in this tab');
    expect(page.url()).not.toContain('proof');
    expect(oauth.issued).toEqual([]);
  });

  test('a relay is created and comes online, carries an agent, and gets a new token', async () => {
    const { name: folder } = await scene.admin.get(`/folders/${scene.folder}`).then(({ body }) => body);
    const page = await scene.visit('agents');
    await goTo(page, 'Relays');
    await complete(page, 'New relay', { Name: 'Plant', [folder]: true }, 'Create');
    await expectSound(page, 'relay-token');
    const token = await takeSecret(page, 'the token');
    await textOf(rowOf(page, 'Plant')).toContain('Offline');
    await connectRelay(scene.gateway.url, { token }, [scene.upstream.origin]);
    await textOf(rowOf(page, 'Plant')).toContain('Online');
    await expectSound(page, 'relays');

    await goTo(page, 'Remote agents');
    await follow(page, 'Register an agent');
    await fillIn(page, { 'Card URL': scene.upstream.cardUrl, Relay: { choose: 'Plant' }, Slug: 'stock' });
    await press(page, 'Register');
    await textOf(panelOf(page, 'Address')).toContain('Through a relay');

    await goTo(page, 'Relays');
    await complete(page, 'Replace the token of Plant', {}, 'Replace');
    expect(await takeSecret(page, 'the token')).not.toBe(token);
    await textOf(rowOf(page, 'Plant')).toContain('Offline');
    await complete(page, 'Edit Plant', { Name: 'Works' }, 'Save');
    await complete(page, 'Revoke Works', {}, 'Revoke');
    await textOf(page).toContain('No relays yet');
  });
});
