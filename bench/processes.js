import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-bench-'));
const children = new Set();

process.on('SIGINT', () => process.exit(130));
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function launch(command, args, env = {}) {
  const clean = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GATEHOUSE_')));
  const child = spawn(command, args, { env: { ...clean, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  let lastWords = '';
  children.add(child);
  child.stderr.on('data', (text) => (lastWords = text));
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

/** Of all the process's threads, in user and kernel mode. */
export const cpuSeconds = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]))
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

export const residentBytes = (pid) => 1024 * /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
