import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const children = new Set();

process.on('SIGINT', () => process.exit(130));
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function launch(command, args, env = {}) {
  const clean = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GATEHOUSE|OTEL)_/.test(name)));
  const child = spawn(command, args, { env: { ...clean, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let lastWords = '';
  children.add(child);
  child.stderr.on('data', (words) => (lastWords = words));
  const ended = once(child, 'close').then(() => children.delete(child));
  return {
    child,
    pid: child.pid,
    failed: () => ended.then(() => Promise.reject(new Error(`${command} ended: ${lastWords}`))),
    stop: (signal = 'SIGTERM') => child.kill(signal) && ended,
  };
}

/** Starts a Node program that prints where it listens. */
export async function launchServer(args, env) {
  const server = launch(process.execPath, args, env);
  const [line] = await Promise.race([once(server.child.stdout, 'data'), server.failed()]);
  return { ...server, origin: /listening on (\S+)/.exec(line)[1] };
}

const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

/** Runs a Node program that must print this, and says what it took. */
export async function runToEnd(args, expected, env = {}) {
  const start = performance.now();
  const { child } = launch(process.execPath, ['--import', REPORT_USAGE, ...args], env);
  const output = await text(child.stdout);
  if (!expected.test(output)) throw new Error(`${args.join(' ')} printed: ${output}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output.trim().split('\n').at(-1));
  return {
    seconds: (performance.now() - start) / 1000,
    cpu: (userCPUTime + systemCPUTime) / 1e6,
    bytes: maxRSS * 1024,
  };
}

/** Of all the threads of one process or several, in user and kernel mode. */
export const cpuSeconds = (pids) =>
  [pids]
    .flat()
    .flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/schedstat`))
    .map((file) => Number(readFileSync(file, 'utf8').split(' ')[0]))
    .reduce((sum, nanoseconds) => sum + nanoseconds / 1e9, 0);

/** Waits until the process has done its background writes. */
export async function cpuSecondsAtRest(pid) {
  for (let before = cpuSeconds(pid), tries = 0; ; tries++) {
    await sleep(300);
    const now = cpuSeconds(pid);
    if (now - before < 0.01 || tries === 20) return now;
    before = now;
  }
}

export const residentBytes = (pid, field = 'VmRSS') =>
  1024 * new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
