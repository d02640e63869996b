// Installs the packed tarball and the git URL, each into an empty folder outside the checkout, and makes a call through
// each. Against the tarball it also compiles and runs the examples. The git URL is of the last commit.
import { equal, match, ok } from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const { dependencies, devDependencies } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-package-'));
const children = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

const token = 'the-token-of-the-first-administrator';
const outside = Object.entries(process.env).filter(([name]) => !/^(GATEHOUSE|OTEL)_/.test(name));
const env = { ...Object.fromEntries(outside), GATEHOUSE_ADMIN_TOKEN: token, GATEHOUSE_TOKEN: token };
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
const GATEHOUSE = 'node_modules/.bin/gatehouse';

function run(cwd, [command, ...args], more = {}) {
  const options = { cwd, env: { ...env, ...more }, encoding: 'utf8', stdio: ['ignore', 'pipe', 2], timeout: 600_000 };
  return execFileSync(command, args, options).trim();
}

/** Resolves to the first URL that the server prints, and a way to stop it, which gives its exit code. */
async function start(cwd, [command, ...args], more = {}) {
  const options = { cwd, env: { ...env, GATEHOUSE_LOG_LEVEL: 'warn', ...more }, stdio: ['ignore', 'pipe', 2] };
  const child = spawn(command, args, { ...options, timeout: 120_000, killSignal: 'SIGKILL' });
  children.push(child);
  const ended = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const [url] = /http:\/\/[\d.:]+/.exec(line) ?? [];
    if (url) return { url, stop: async () => (await (child.kill(), ended))[0] };
  }
  throw new Error(`${command} ${args.join(' ')} did not start`);
}

function install(name, ...packages) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  run(folder, ['npm', 'install', ...QUIET, ...packages]);
  return folder;
}

/** Registers the sample agent and calls it, and loads the console's page and scripts. */
async function useGateway(folder, startGateway, prefix = '') {
  const agent = await start(folder, [GATEHOUSE, 'sample-agent', '--port', '0']);
  const gateway = await startGateway({ GATEHOUSE_ALLOW_PRIVATE: new URL(agent.url).host });
  const url = gateway.url + prefix;
  const client = (...words) => run(folder, [GATEHOUSE, ...words], { GATEHOUSE_URL: url });
  client('agent', 'add', '--slug', 'sample', '--card-url', agent.url);
  match(client('call', 'sample', 'Packed?'), /You said: Packed\?/);

  const page = await (await fetch(`${url}/`)).text();
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(page) ?? [];
  ok(script, `The console is not served: ${page}`);
  match((await fetch(new URL(script, `${url}/`))).headers.get('content-type'), /javascript/);
  equal(await gateway.stop(), 0);
  await agent.stop();
}

const serve =
  (folder, ...flags) =>
  (more) =>
    start(folder, [GATEHOUSE, 'serve', '--port', '0', ...flags], more);

async function checkExamples(folder) {
  const tools = ['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  run(folder, ['npm', 'install', ...QUIET, ...tools, `fastify@${dependencies.fastify}`]);
  cpSync(join(checkout, 'examples', 'library'), folder, { recursive: true });
  execFileSync('node_modules/.bin/tsc', { cwd: folder, stdio: 'inherit' });

  const suites = readdirSync(join(folder, 'dist')).filter((name) => name.endsWith('.test.js'));
  ok(suites.length > 0);
  execFileSync('node', ['--test', '--test-reporter=dot', ...suites], { cwd: join(folder, 'dist'), stdio: 'inherit' });
  equal(run(folder, ['node', 'dist/in-process-agent.js']), 'alice, take an umbrella.');

  const plugin = { PORT: '0', GATEHOUSE_DATA_DIR: 'plugin-data' };
  await useGateway(
    folder,
    (more) => start(folder, ['node', 'dist/fastify-plugin.js'], { ...plugin, ...more }),
    '/gateway',
  );

  const own = ['--data-dir', 'own-data', '--adapters', 'dist/adapters.js'];
  await useGateway(folder, serve(folder, ...own));
  match(readFileSync(join(folder, 'events.jsonl'), 'utf8'), /AgentRegistered/);
  equal(JSON.parse(run(folder, [GATEHOUSE, 'audit', 'verify', '--json', ...own])).ok, true);
}

async function step(name, work) {
  const from = performance.now();
  const result = await work();
  console.log(`${name}: ${Math.round((performance.now() - from) / 1000)} s`);
  return result;
}

const packed = await step('The tarball', async () => {
  const file = run(checkout, ['npm', 'pack', '--loglevel=error', '--pack-destination', scratch]).split('\n').at(-1);
  const folder = install('tarball', join(scratch, file));
  await useGateway(folder, serve(folder));
  return folder;
});
await step('The examples', () => checkExamples(packed));
await step('The git URL', () => {
  const folder = install('git', `git+${pathToFileURL(checkout)}#${run(checkout, ['git', 'rev-parse', 'HEAD'])}`);
  return useGateway(folder, serve(folder));
});
