import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { apiClient } from './api.js';
import { openRoute } from './route.js';
import { newStore } from './stores.js';

export { scratchDirectory } from './stores.js';

export const BIN = fileURLToPath(new URL('../../bin/gatehouse.js', import.meta.url));

/** The environment without whatever Gatehouse, OpenTelemetry and proxy settings the developer has. */
export const cleanEnv = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GATEHOUSE|OTEL)_|_proxy$/i.test(name)));

/** Runs the built command to its end. */
export async function gatehouse(args, { env = {}, input = '', cwd = undefined } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...cleanEnv(), ...env }, cwd, timeout: 45_000 });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  const [code] = await once(child, 'close');
  return { code, ...output };
}

/** In the project `nodes`, a gateway is two processes behind nginx, and the test is none the wiser. */
export const startGateway = async (options = {}) =>
  process.env.GATEHOUSE_TEST_NODES ? (await import('./cluster.js')).startCluster(options) : startProcess(options);

/**
 * Starts the built gateway as a process of its own, on a free port and a fresh store, unless it is given one.
 * `flags` are as on the command line, without the dashes; null leaves a flag out.
 */
export async function startProcess({
  flags = {},
  env = {},
  store: given = undefined,
  adminToken = randomBytes(24).toString('hex'),
} = {}) {
  const store = given ?? (await newStore());
  let child, route;

  const gateway = {
    store,
    dataDir: store.dataDir,
    adminToken,
    url: '',
    /** Everything that the process has printed, over all its runs. */
    output: '',
    /** The processes that it is made of. */
    get nodes() {
      return [gateway];
    },
    get pid() {
      return child.pid;
    },

    /** Starts it again after `kill`, on the same port and data. */
    async start(moreFlags = {}) {
      const port = gateway.url ? new URL(gateway.url).port : 0;
      const all = {
        port,
        'allow-private': '127.0.0.1/32',
        'shutdown-grace': '0s',
        'node-lease': '3s',
        ...flags,
        ...moreFlags,
      };
      const args = Object.entries(all).flatMap(([name, value]) => (value === null ? [] : [`--${name}`, String(value)]));
      child = spawn(process.execPath, [BIN, 'serve', ...args], {
        env: { ...cleanEnv(), ...store.env, GATEHOUSE_ADMIN_TOKEN: adminToken, ...env },
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const from = gateway.output.length;
      gateway.url = await new Promise((resolve, reject) => {
        let isUp = false;
        const collect = (text) => {
          gateway.output += text;
          const listening = !isUp && /listening on (\S+)\n/.exec(gateway.output.slice(from));
          if (!listening) return;
          isUp = true;
          resolve(listening[1]);
        };
        child.stdout.setEncoding('utf8').on('data', collect);
        child.stderr.setEncoding('utf8').on('data', collect);
        child.on('close', () => reject(new Error(`The gateway did not start: ${gateway.output.slice(from)}`)));
      });
      route = await openRoute(gateway.url, gateway.admin, route);
    },

    /** Resolves to the exit code. */
    async kill(signal = 'SIGKILL') {
      if (child.exitCode === null && child.signalCode === null) {
        child.kill(signal);
        await once(child, 'close');
      }
      route?.close();
      return child.exitCode;
    },

    async stop() {
      await gateway.kill();
      await store.drop();
    },

    /** Runs one of the commands that open the store themselves. */
    offline: (args, more = {}) => gatehouse(args, { env: { ...store.env, ...env, ...more } }),

    /** Every byte that it has stored, whichever the store, for a test that looks for what must not be there. */
    stored: () => store.contents(),

    /** A management API client with this token. */
    as: (token, tenant = 'default/default') => apiClient(gateway.url, token, tenant),
    get admin() {
      return gateway.as(adminToken);
    },
  };

  await gateway.start().catch(async (error) => {
    if (!given) await store.drop();
    throw error;
  });
  return gateway;
}
