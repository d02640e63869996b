import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { median, table, whole } from './compare.js';
import { load } from './load.js';
import { send } from './payloads.js';
import { cpuSecondsAtRest } from './processes.js';
import { startGatehouse } from './subjects.js';

const REPEATS = 7;
const FLAGS = ['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const AGENT_ROWS = ['table[aria-label="Remote agents"] tbody tr', 50];
const TRACE_ROWS = ['table[aria-label="Traces"] tbody tr', 50];
const CHARTS = ['.chart', 3];
const CHANGES = ['.timeline li', 50];

/** Each with its place in the folder, and with what it must show, and how many of that, to count as drawn. */
const PAGES = [
  ['Agents', 'agents', AGENT_ROWS],
  ['Search of agents', 'agents?search=agent-99', [AGENT_ROWS[0], 1]],
  ['Search that finds nothing', 'agents?search=zebra', ['.empty', 1]],
  ['One agent', 'agents/agent-50', ['.card-summary', 1]],
  ['Agents in the playground', 'playground', [AGENT_ROWS[0], 10]],
  ['Traces: the list', 'traces', TRACE_ROWS],
  ['Traces: the list and the charts', 'traces', TRACE_ROWS, CHARTS],
  ['Traces of the last hour, by minute', 'traces?range=1h', TRACE_ROWS, CHARTS],
  ['Traces of 30 days', 'traces?range=30d', TRACE_ROWS, CHARTS],
  ['Failures, of which there are none', 'traces?failed=1', ['.empty', 1], CHARTS],
  ['History', 'history', CHANGES],
  ["An agent's history", 'history/agents/agent-50', ['.timeline li', 1], ['.facts', 1], ['table', 1]],
];

/** Runs in the page. It gives the milliseconds from the change of place, or else from the load, to the frame that shows it all. */
async function timeInPage({ place, expected }) {
  const { document, location, requestAnimationFrame } = globalThis;
  const start = place === undefined ? 0 : performance.now();
  if (place !== undefined) location.hash = place;
  while (!expected.every(([selector, count]) => document.querySelectorAll(selector).length >= count)) {
    if (performance.now() - start > 30_000) throw new Error(`The page shows: ${document.body.innerText}`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

async function pageTimes(browser, subject) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 820 } });
  const page = await context.newPage();
  const { id } = await subject.api('POST', '/users', { name: 'reader' });
  await subject.api('PUT', `${subject.folder}/members/${id}`, { roles: ['Folder Administrator'] });
  const { token } = await subject.api('POST', `/users/${id}/tokens`, { name: 'bench' });
  const open = async (place) => {
    await page.goto('about:blank');
    await cpuSecondsAtRest(subject.pid);
    await page.goto(`${subject.origin}/#${place}`, { waitUntil: 'commit' });
  };
  await open('/folders');
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.keyboard.press('Enter');
  await page.getByRole('table').waitFor();

  async function medianOf(work) {
    const times = [];
    while (times.length < REPEATS) times.push(await work());
    return median(times);
  }
  const devtools = await context.newCDPSession(page);
  const times = [
    await medianOf(async () => {
      await devtools.send('Network.clearBrowserCache');
      await open(`${subject.folder}/agents`);
      return page.evaluate(timeInPage, { expected: [AGENT_ROWS] });
    }),
  ];
  for (const [, place, ...expected] of PAGES) {
    const time = async () => {
      // A new load, so that the console remembers no reply.
      await open(`${subject.folder}/assets`);
      await page.getByRole('heading', { name: 'Assets' }).waitFor();
      // This page's own empty state must not count for the next.
      await page.locator('.empty').evaluate((empty) => empty.classList.remove('empty'));
      return page.evaluate(timeInPage, { place: `${subject.folder}/${place}`, expected });
    };
    times.push(await medianOf(time));
  }
  await context.close();
  return times;
}

function findChromium() {
  const { stdout } = spawnSync('sh', [
    '-c',
    'command -v chromium || command -v chromium-browser || command -v google-chrome',
  ]);
  return process.env.GATEHOUSE_TEST_CHROMIUM ?? String(stdout).trim();
}

/** The console's pages in Chromium, on a gateway with a hundredth of the data and on one with all of it. */
export async function consolePages(agent, { agents = 10_000, traces = 1_000_000 } = {}) {
  const executablePath = findChromium();
  if (!executablePath) return console.log('\nThe console was skipped: chromium is not on the PATH.');
  const columns = [];
  for (const size of [
    { agents: 100, traces: 10_000 },
    { agents, traces },
  ]) {
    const subject = await startGatehouse(agent, { agents: size.agents });
    for (let left = size.traces; left > 0; left -= 100_000)
      await load(subject, send(), { connections: 32, count: Math.min(left, 100_000) });
    const browser = await chromium.launch({ executablePath, args: FLAGS });
    const times = await pageTimes(browser, subject).finally(() => browser.close());
    columns.push([`${whole(size.agents)} agents, ${whole(size.traces)} traces`, ...times.map(whole)]);
    await subject.stop();
  }
  const [few, many] = columns;
  const row = table('Median milliseconds until a page of the console is drawn', ['Page', few.shift(), many.shift()]);
  ['First load, to the list of agents', ...PAGES.map(([title]) => title)].forEach((title, n) =>
    row([title, few[n], many[n]]),
  );
}
