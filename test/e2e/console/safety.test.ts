import { afterAll, describe, expect, test } from 'vitest';
import { sendMessage } from '../../support/a2a.js';
import { signIn } from '../../support/browser.js';
import { eventually } from '../../support/call-bed.js';
import {
  consoleScene,
  dialogOf,
  expectSound,
  fillIn,
  goTo,
  hasBrowser,
  panelOf,
  press,
  rowOf,
  textOf,
} from '../../support/console.js';
import { newAsset } from '../../support/credentials.js';
import { startMockAgent } from '../../support/mock-agent.js';

/** Another origin, with one empty page. */
async function startSite() {
  const site = await startMockAgent();
  site.onGet = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Site</title>');
  afterAll(site.stop);
  return site;
}
const [named, stranger] = [await startSite(), await startSite()];

/** Runs in the page. It gives the reply's status, or the name of the error. */
const tryFetch = ([url, init]) =>
  fetch(url, init).then(
    ({ status }) => status,
    ({ name }) => name,
  );

describe.skipIf(!hasBrowser)('the console among other sites', () => {
  const scene = consoleScene({ flags: { 'cors-origins': named.origin } });

  test('markup in a card, a name or an error stays text, and nothing is loaded from elsewhere', async () => {
    const markup = `<img src="${stranger.origin}/seen" class="injected"><b class="injected">x</b>`;
    // A served card keeps the links that are not on the agent's own host.
    const elsewhere = `${stranger.origin.replace('127.0.0.1', 'localhost')}/seen`;
    const text = '<b class="injected">x</b>';
    Object.assign(scene.upstream.card, {
      ...{ name: text, description: text, version: text, iconUrl: elsewhere, documentationUrl: 'javascript:alert(1)' },
      provider: { organization: text, url: elsewhere },
      skills: [{ id: text, name: text, description: markup, tags: [text] }],
    });
    const agent = await scene.newAgent({
      name: markup,
      guardrails: [{ name: markup, check: 'words', action: 'log', words: [markup] }],
    });
    await newAsset(scene.admin, scene.folder, { name: '<b class="injected">', description: markup });
    await scene.admin.post(`/folders/${scene.folder}/deployments`, {
      name: markup,
      description: markup,
      runtime: { kind: 'echo' },
    });
    await scene.admin.post('/users', { name: markup });

    const page = await scene.newPage();
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    await signIn(page, scene.gateway.url, scene.admin.token);
    const expectText = async (scope = page.getByRole('main')) => {
      await textOf(scope).toContain('<b class="injected">');
      expect(await page.locator('.injected, a[href^=javascript]').count()).toBe(0);
    };
    const visit = (place) => page.goto(`${scene.gateway.url}/#/folders/${scene.folder}/${place}`);
    for (const [place, part] of [
      ['agents', page.getByRole('table', { name: 'Remote agents' })],
      ['assets', page.getByRole('table', { name: 'Assets' })],
      ['deployments', page.getByRole('table', { name: 'Deployed agents' })],
      [`agents?search=${encodeURIComponent(`not ${markup}`)}`, page.locator('.empty')],
      [`agents/${agent.slug}/guardrails`, panelOf(page, 'Guardrails')],
      [`agents/${agent.slug}`, panelOf(page, 'Card')],
    ]) {
      await visit(place);
      await expectText(part);
    }
    await expectSound(page, 'markup');
    scene.upstream.card.description = markup;
    await press(page, 'Refresh card');
    await expectText(dialogOf(page).getByRole('insertion'));
    await press(page, 'Cancel');
    await goTo(page, 'Users');
    await expectText(page.getByRole('table', { name: 'Users' }));
    expect([...origins]).toEqual([new URL(scene.gateway.url).origin]);
  });

  test('its policy stops a script in the page from writing markup, running inline code or reaching elsewhere', async () => {
    const page = await scene.open();
    const before = stranger.gets.length;
    const outcomes = await page.evaluate(async (url) => {
      const attempt = (work) =>
        (async () => work())().then(
          () => 'allowed',
          () => 'stopped',
        );
      const loading = (tag, attributes) =>
        new Promise((onload, onerror) =>
          document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror })),
        );
      return Promise.all([
        attempt(() => (document.createElement('div').innerHTML = '<b>')),
        attempt(() => loading('script', { src: url })),
        attempt(() => loading('img', { src: url })),
        attempt(() => loading('link', { rel: 'stylesheet', href: url })),
        attempt(() => fetch(url, { mode: 'no-cors' })),
      ]);
    }, stranger.origin);
    expect(new Set(outcomes)).toEqual(new Set(['stopped']));
    expect(stranger.gets.length).toBe(before);
    await page.close();
    expect(page.faults.splice(0)).not.toEqual([]);
  });

  test('another site cannot act for someone who is signed in, nor frame the console', async () => {
    const page = await scene.open();
    expect(await page.context().cookies()).toEqual([]);
    const folders = `${scene.gateway.url}/default/default/api/v1/folders`;
    const request = { method: 'POST', body: JSON.stringify({ name: 'Forged' }), credentials: 'include' };

    // In the very tab that is signed in, and from the origin that --cors-origins names.
    await page.goto(named.origin);
    const [reply] = await Promise.all([
      page.waitForResponse(folders),
      page.evaluate(tryFetch, [folders, { ...request, mode: 'no-cors' }]),
    ]);
    expect(reply.status()).toBe(401);
    const headers = { authorization: `Bearer ${scene.admin.token}` };
    expect(await page.evaluate(tryFetch, [folders, { ...request, credentials: 'omit', headers }])).toBe('TypeError');
    expect((await scene.admin.get('/folders?search=Forged')).body.items).toEqual([]);

    await page.evaluate(
      (src) =>
        new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src, onload }))),
      scene.gateway.url,
    );
    await eventually(() => page.frames()[1]?.url()).toMatch(/^chrome-error:/);
    await page.close();
    page.faults.length = 0;
  });

  test('a page calls an agent only from an origin that --cors-origins names', async () => {
    const { a2aUrl } = await scene.newAgent();
    const headers = {
      authorization: `Bearer ${scene.admin.token}`,
      'content-type': 'application/json',
      'a2a-version': '1.0',
    };
    const callFrom = async (site) => {
      // A profile remembers the answer to a preflight.
      const page = await scene.newPage();
      await page.goto(site.origin);
      return page.evaluate(tryFetch, [a2aUrl, { method: 'POST', headers, body: JSON.stringify(sendMessage('1.0')) }]);
    };
    expect([await callFrom(stranger), scene.upstream.calls.length]).toEqual(['TypeError', 0]);
    expect([await callFrom(named), scene.upstream.calls.length]).toEqual([200, 1]);

    await scene.gateway.kill();
    await scene.gateway.start({ 'cors-origins': null });
    expect([await callFrom(named), scene.upstream.calls.length]).toEqual(['TypeError', 1]);
  });

  test('a gateway that is away is said to be, and the page recovers with what was typed', async () => {
    await newAsset(scene.admin, scene.folder, { name: 'Key' });
    const page = await scene.visit('connections');
    await textOf(page).toContain('No connections yet');
    await page.route('**/api/v1/**', (route) => route.abort());
    await goTo(page, 'Assets');
    await textOf(page.getByRole('alert')).toContain('The gateway could not be reached');
    await expectSound(page, 'unreachable');
    await page.unrouteAll();
    await press(page, 'Try again');
    await rowOf(page, 'Key').waitFor();

    await page.route(
      '**/assets',
      (route) => route.fulfill({ status: 502, contentType: 'text/html', body: '<h1>Bad gateway' }),
      { times: 1 },
    );
    await press(page, 'New asset');
    await fillIn(page, { Name: 'Second', Value: 'v' });
    await press(page, 'Create');
    await textOf(dialogOf(page)).toContain("The answer (status 502) is not the gateway's");
    await press(page, 'Create');
    await rowOf(page, 'Second').waitFor();
  });

  test('the keyboard alone signs in, registers an agent, and works a dialog', async () => {
    const page = await scene.newPage();
    const focused = () =>
      page.evaluate(() => {
        const { labels, ariaLabel, innerText } = document.activeElement;
        return (labels?.[0]?.innerText ?? ariaLabel ?? innerText).trim();
      });
    async function tabTo(name, key = 'Enter') {
      await page.getByRole('main').getByText(name, { exact: true }).first().waitFor();
      for (let presses = 0; presses < 60 && (await focused()) !== name; presses++) await page.keyboard.press('Tab');
      expect(await focused()).toBe(name);
      expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe('solid');
      if (key) await page.keyboard.press(key);
    }
    await page.goto(`${scene.gateway.url}/#/folders/${scene.folder}/agents`);
    await tabTo('Token', null);
    await page.keyboard.type(`${scene.admin.token}\n`);
    await tabTo('Register an agent');
    await tabTo('Card URL', null);
    await page.keyboard.type(scene.upstream.origin);
    await tabTo('Slug', null);
    await page.keyboard.type('typed\n');
    await panelOf(page, 'Address').waitFor();

    await tabTo('Guardrails');
    await tabTo('Add guardrail');
    await eventually(focused).toBe('Name');
    await page.keyboard.press('Escape');
    await eventually(focused).toBe('Add guardrail');
    await page.keyboard.press('Space');
    await eventually(focused).toBe('Name');
    await page.keyboard.type('personal\n');
    await rowOf(page, 'personal').waitFor();
    await eventually(focused).toBe('Add guardrail');

    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    expect(await focused()).toBe('Remove personal');
    await page.keyboard.press('Enter');
    await eventually(focused).toBe('Cancel');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.locator('main:focus').waitFor();
  });
});
