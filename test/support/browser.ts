import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const onPath = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((each) => join(each, name))).find(existsSync);

export const CHROMIUM = process.env.GATEHOUSE_TEST_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
export const hasBrowser = CHROMIUM !== undefined;

export const LAPTOP = { width: 1366, height: 820 };
export const PHONE = { width: 390, height: 800 };

/** It resolves no name but localhost, so that a page under test can reach nothing beyond this machine. */
export async function launchBrowser() {
  const { chromium } = await import('playwright-core');
  const rules = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--no-proxy-server', rules],
  });
}

/** A page in a profile of its own. Its `faults` gather uncaught errors and breaches of the content security policy. */
export async function newPage(browser, options = {}) {
  const context = await browser.newContext({
    viewport: LAPTOP,
    locale: 'en-GB',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(20_000);
  const page = Object.assign(await context.newPage(), { faults: [] });
  page.on('pageerror', (error) => page.faults.push(String(error)));
  page.on('console', (message) => {
    if (/Content Security Policy|Trusted ?(Type|HTML|Script)/i.test(message.text())) page.faults.push(message.text());
  });
  return page;
}

export async function signIn(page, url, token, place = '/') {
  await page.goto(`${url}/#${place}`);
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.getByRole('button', { name: 'Sign in with a token' }).click();
  await page.locator('.shell').waitFor();
}

async function breaches(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate((await import('axe-core')).default.source);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

const overflows = (page) =>
  page.evaluate(`[document.documentElement, ...document.querySelectorAll('dialog .body')]
    .some(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)`);

/**
 * What is wrong with the page as it stands, on a light laptop and on a dark phone: all that axe finds serious, and
 * content wider than the screen. If GATEHOUSE_TEST_SCREENSHOTS names a folder, it gets pictures in both themes at both widths.
 */
export async function inspect(page, name) {
  const folder = process.env.GATEHOUSE_TEST_SCREENSHOTS;
  if (folder) mkdirSync(folder, { recursive: true });
  await page.waitForFunction(() => !document.querySelector('.loading, .paged[aria-busy=true]'));
  const found = [];
  for (const [device, colorScheme, isChecked] of [
    ['phone', 'light', false],
    ['phone', 'dark', true],
    ['laptop', 'dark', false],
    ['laptop', 'light', true],
  ]) {
    if (!isChecked && !folder) continue;
    await page.setViewportSize(device === 'phone' ? PHONE : LAPTOP);
    await page.emulateMedia({ colorScheme });
    if (folder) await page.screenshot({ path: join(folder, `${name}.${device}.${colorScheme}.png`) });
    if (!isChecked) continue;
    found.push(...(await breaches(page)).map((breach) => `${device}: ${breach}`));
    if (await overflows(page)) found.push(`${device}: the page is wider than the screen`);
  }
  return found;
}
