// Installs and builds whatever is missing or out of date, so that each npm script works alone in a fresh clone.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command) {
  // Progress goes to stderr, which leaves stdout to the command the user asked for.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// npm runs `prepare` when it has just installed, and would run it again at the end of this install.
const isInstalled = process.env.npm_lifecycle_event === 'prepare';
if (!isInstalled && changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
}

const sources = readdirSync('src', { recursive: true }).map((file) => join('src', file));
const builtAt = changedAt('dist/.built');
const inputs = ['tsconfig.json', 'package-lock.json', 'scripts/build-console.js', ...sources];
if (process.argv.includes('--rebuild') || inputs.some((file) => changedAt(file) > builtAt)) {
  console.error('Building Gatehouse…');
  rmSync('dist', { recursive: true, force: true });
  run('node node_modules/typescript/bin/tsc');
  run('node scripts/build-console.js');
  writeFileSync('dist/.built', '');
}
