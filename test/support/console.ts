import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { inspect, launchBrowser, newPage, signIn } from './browser.js';
import { startGateway } from './gateway.js';
import { startMockAgent } from './mock-agent.js';

export { hasBrowser } from './browser.js';

/** In the project `nodes`, every gateway is two nodes behind nginx, under a path. */
export const isBehindNginx = Boolean(process.env.GATEHOUSE_TEST_NODES);

/**
 * One gateway and one browser for the tests of a `describe`. A test fails if a page that it opened threw an error,
 * broke its content security policy or left the gateway's path. `options` are those of `startGateway`, or a function that gives them.
 */
export function consoleBed(options = {}) {
  const pages = [];
  const bed = {
    gateway: undefined,
    browser: undefined,
    async newPage(contextOptions = {}) {
      const page = await newPage(bed.browser, contextOptions);
      page.on('request', (request) => {
        const [asked, home] = [request.url(), bed.gateway.url];
        if (asked.startsWith(`${new URL(home).origin}/`) && !asked.startsWith(home))
          page.faults.push(`It asked for ${asked}`);
      });
      pages.push(page);
      return page;
    },
    /** The console at `place`, such as `/folders/KEY/agents`, signed in with the token. */
    async open(place = '/', token = bed.gateway.adminToken) {
      const page = await bed.newPage();
      await signIn(page, bed.gateway.url, token, place);
      return page;
    },
  };
  beforeAll(async () => {
    bed.browser = await launchBrowser();
    bed.gateway = await startGateway(typeof options === 'function' ? await options() : options);
  });
  afterEach(async () => {
    const used = pages.splice(0);
    await Promise.all(used.map((page) => page.context().close()));
    expect(used.flatMap(({ faults }) => faults)).toEqual([]);
  });
  afterAll(() => Promise.all([bed.browser?.close(), bed.gateway?.stop()]));
  return bed;
}

/** A page looks the same behind nginx, so it is inspected only once. */
export async function expectSound(page, name) {
  if (!isBehindNginx) expect.soft(await inspect(page, name), name).toEqual([]);
}

const PATIENCE = { timeout: 20_000 };
/** Waits for the text of a page, or of a part of one: `await textOf(row).toContain('Active')`. */
export const textOf = (scope) =>
  expect.poll(() => (scope.mainFrame ? scope.locator('body') : scope).innerText(), PATIENCE);

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
export const rowOf = (scope, hasText) => scope.getByRole('row').filter({ hasText });

/** Fills in fields by their labels: a boolean ticks a box, and `{ choose }` picks an option by its label. */
export async function fillIn(scope, fields) {
  for (const [label, value] of Object.entries(fields)) {
    const field = scope.getByLabel(label, { exact: true });
    if (typeof value === 'boolean') await field.setChecked(value);
    else if (value.choose) await field.selectOption({ label: value.choose });
    else await field.fill(String(value));
  }
}

/** Opens a dialog by its button, which may be in a part of the page, and submits it. */
export async function complete(scope, opener, fields, verb) {
  await press(scope, opener);
  await submit(scope.mainFrame ? scope : scope.page(), fields, verb);
}

/** Fills in the open dialog, presses its button, and waits until that has gone. */
export async function submit(page, fields, verb) {
  const dialog = dialogOf(page);
  await fillIn(dialog, fields);
  await press(dialog, verb);
  await dialog.getByRole('button', { name: verb, exact: true }).waitFor({ state: 'detached' });
}

/** A bed that has a new folder and a new mock agent for each test. */
export function consoleScene(options = {}) {
  const scene = Object.assign(consoleBed(options), {
    admin: undefined,
    folder: '',
    upstream: undefined,
    /** The console at a place in the folder, such as `agents`. */
    visit: (place, who = scene.admin) => scene.open(`/folders/${scene.folder}/${place}`, who.token),
    /** Registers the mock agent by its card's URL. */
    newAgent: (fields = {}, who = scene.admin) =>
      who.newAgent(scene.folder, { agentCardUrl: scene.upstream.cardUrl, ...fields }),
    newUser: (...roles) => scene.admin.newUser(scene.folder, roles),
    /** What the API says of a path in the folder. */
    read: async (path, who = scene.admin) => (await who.get(`/folders/${scene.folder}/${path}`)).body,
  });
  beforeEach(async ({ onTestFinished }) => {
    scene.admin = scene.gateway.admin;
    [scene.folder, scene.upstream] = await Promise.all([scene.admin.newFolder(), startMockAgent()]);
    onTestFinished(scene.upstream.stop);
  });
  return scene;
}

export const panelOf = (page, name) => page.getByRole('region', { name, exact: true });
export const dialogOf = (page) => page.getByRole('dialog');
export const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Reads the secret that a dialog shows once, and closes that. */
export async function takeSecret(page, what) {
  const secret = await dialogOf(page).getByRole('group', { name: what, exact: true }).innerText();
  await press(page, 'Done');
  return secret;
}

/** Opens a page by the navigation. */
export const goTo = (page, name) => follow(page.getByRole('navigation', { name: 'Main' }), name);
