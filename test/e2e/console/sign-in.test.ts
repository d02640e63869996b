import { afterAll, describe, expect, test, vi } from 'vitest';
import { call } from '../../support/a2a.js';
import { freePort, hasNginx, startBalancer } from '../../support/balancer.js';
import { signIn } from '../../support/browser.js';
import {
  clipboardOf,
  complete,
  consoleScene,
  expectSound,
  fillIn,
  follow,
  goTo,
  hasBrowser,
  isBehindNginx,
  panelOf,
  press,
  rowOf,
  textOf,
} from '../../support/console.js';
import { newConnection, startOAuthServer } from '../../support/credentials.js';
import { AUDIENCE } from '../../support/issuer.js';
import { startProvider } from '../../support/oidc-provider.js';

// The provider remarks on each default that it uses.
for (const level of ['info', 'warn']) vi.spyOn(console, level).mockReturnValue();

const provider = await startProvider();
afterAll(() => provider.stop());
const flags = {
  'oidc-issuer': provider.url,
  'oidc-audience': AUDIENCE,
  'oidc-client-id': 'cli',
  'oidc-scope': 'openid call',
  'oidc-resource': AUDIENCE,
};

async function signInAtProvider(page, name) {
  await press(page, `Sign in with ${new URL(provider.url).host}`);
  await page.locator('[name=login]').fill(name);
  await page.locator('[name=password]').fill('any');
  await press(page, 'Sign-in');
  await press(page, 'Continue');
  await textOf(page.locator('.account')).toContain(name);
}

describe.skipIf(!hasBrowser)('signing in to the console', () => {
  const scene = consoleScene({ flags });

  test('a token opens the place that was linked to, outlasts a reload, and is forgotten at sign-out', async () => {
    const page = await scene.newPage();
    await page.goto(`${scene.gateway.url}/#/roles`);
    await fillIn(page, { Token: 'gtp_wrong' });
    await press(page, 'Sign in with a token');
    await textOf(page.getByRole('alert')).toContain('TOKEN_INVALID');
    await expectSound(page, 'sign-in');
    await fillIn(page, { Token: ` Bearer ${scene.admin.token} ` });
    await press(page, 'Sign in with a token');
    await rowOf(page, 'Auditor').waitFor();
    await page.reload();
    await rowOf(page, 'Auditor').waitFor();

    const kept = () => page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
    expect(await kept()).toContain(scene.admin.token);
    await press(page, 'Sign out');
    await page.getByRole('heading', { name: 'Sign in to Gatehouse' }).waitFor();
    expect(await kept()).not.toContain(scene.admin.token);
  });

  test('revoking the token ends the session, and says why', async () => {
    const page = await scene.open('/tokens', (await scene.newUser()).token);
    await complete(page, 'Revoke test', {}, 'Revoke');
    await page.getByRole('heading', { name: 'Sign in to Gatehouse' }).waitFor();
    await textOf(page.getByRole('status')).toMatch(/token/i);
  });

  test("an issuer's user signs in with their group's roles, and the token is renewed once when it is due", async () => {
    await scene.admin.put(`/folders/${scene.folder}/group-mappings`, { group: 'staff', roles: ['Automation User'] });
    const agent = await scene.newAgent();
    const page = await scene.newPage();
    const place = `${scene.gateway.url}/#/folders/${scene.folder}/agents`;
    await page.goto(place);
    await signInAtProvider(page, 'ada');
    await rowOf(page, agent.name).waitFor();
    expect(page.url()).toBe(place);

    await page.clock.setFixedTime(Date.now() + 3_590_000);
    await follow(page, agent.name);
    await panelOf(page, 'Address').waitFor();
    expect(provider.grants).toEqual(['authorization_code', 'refresh_token']);
    const [revocation] = await Promise.all([page.waitForResponse(/revocation/), press(page, 'Sign out')]);
    expect(revocation.status()).toBe(200);
  });

  test('a return from the issuer that this tab did not begin signs nobody in', async () => {
    const [theirs, ours] = [await scene.newPage(), await scene.newPage()];
    await theirs.goto(scene.gateway.url);
    const returned = theirs.waitForRequest(/\?code=/);
    await signInAtProvider(theirs, 'mallory');
    const redeemed = [];
    ours.on('request', (request) => request.url().startsWith(provider.url) && redeemed.push(request.url()));
    await ours.goto((await returned).url());
    await textOf(ours).toContain('That sign-in was not begun in this tab.');
    expect(redeemed).toEqual([]);
  });
});

describe.skipIf(!hasBrowser || !hasNginx() || isBehindNginx)('the console behind nginx, under a path', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/gatehouse`;
  const scene = consoleScene({ flags: { ...flags, 'public-url': url } });

  test('it signs in, registers an agent and authorizes a connection, and never leaves the path', async ({
    onTestFinished,
  }) => {
    onTestFinished((await startBalancer(port, [scene.gateway.url])).stop);
    const oauth = await startOAuthServer();
    await newConnection(scene.admin, scene.folder, { ...oauth.userClient, name: 'Calendar' });
    const page = await scene.newPage();
    const asked = [];
    page.on('request', (request) => asked.push(new URL(request.url())));

    await page.goto(url);
    await signInAtProvider(page, 'grace');
    await press(page, 'Sign out');
    await signIn(page, url, scene.admin.token, `/folders/${scene.folder}/agents/_new`);
    await fillIn(page, { 'Card URL': scene.upstream.cardUrl, Slug: 'weather' });
    await press(page, 'Register');
    await press(page, 'Copy URL');
    const copied = await clipboardOf(page);
    expect(copied).toBe(`${url}/default/default/agenthub_/a2a/remote/${scene.folder}/weather/`);
    expect((await call(copied, scene.admin.token)).status).toBe(200);

    await goTo(page, 'Connections');
    await press(page, 'Authorize');
    await press(page, 'Continue');
    await textOf(rowOf(page, 'Calendar')).toContain('Ready');
    await goTo(page, 'Deployed agents');
    await complete(page, 'Deploy an agent', { Name: 'Parrot', Runtime: { choose: 'Echo' } }, 'Deploy');
    await textOf(panelOf(page, 'Card')).toContain('Parrot');

    const ours = asked.filter((each) => each.port === String(port) || each.origin === scene.gateway.url);
    expect(ours.map(({ href }) => href).filter((href) => !href.startsWith(url))).toEqual([]);
  });
});
