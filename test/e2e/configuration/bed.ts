import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { addClientCommands, newProgram } from '../../../src/adapters/cli/program.js';
import { call } from '../../support/a2a.js';
import { unique } from '../../support/api.js';
import { startGateway } from '../../support/gateway.js';
import { AUDIENCE, startIssuer } from '../../support/issuer.js';
import { startMockAgent } from '../../support/mock-agent.js';
import { scratchFile } from '../../support/scratch-file.js';

/** The tenants that trust the issuer. */
export const WITH_ISSUER = ['one', 'two', 'three'];

/** Runs a command in this process, which spares each of the many runs a start. */
async function run(args, environment) {
  const result = { stdout: '', stderr: '', failed: false };
  const stream = (name) => ({ write: (text) => (result[name] += text) });
  const streams = () => ({ stdout: stream('stdout'), stderr: stream('stderr') });
  await addClientCommands(newProgram(), { environment, streams })
    .parseAsync(args, { from: 'user' })
    .catch((error) => Object.assign(result, { failed: true, stderr: result.stderr + error.message }));
  return result;
}

function commands(url, tenant, token) {
  const directory = dirname(scratchFile('any'));
  const base = { GATEHOUSE_URL: url, GATEHOUSE_TENANT: tenant, GATEHOUSE_TOKEN: token };
  const write = (name, content) => {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
    return path;
  };
  const apply =
    (isToFail) =>
    async (content, env = {}, ...flags) => {
      const { stdout, stderr, failed } = await run(['apply', '-f', write('gateway.yaml', content), ...flags], {
        ...base,
        ...env,
      });
      expect(failed, stdout + stderr).toBe(isToFail);
      return (stdout + stderr).replaceAll(`${directory}/`, '');
    };
  return {
    env: base,
    directory,
    write,
    apply: apply(false),
    refuses: apply(true),
    async export(...flags) {
      const result = await run(['export', ...flags], base);
      expect(result.failed, result.stderr).toBe(false);
      return result;
    },
  };
}

/** One gateway for a test file, and an empty tenant for each test. */
export function useBed() {
  const bed = {
    async newTenant(name = unique('tenant')) {
      const { body } = await bed.gateway.admin.post('/tenants', { name });
      const api = bed.gateway.as(body.adminToken, `default/${name}`);
      const folder = async (named = 'Shared') =>
        `/folders/${(await api.get('/folders')).body.items.find((each) => each.name === named).key}`;
      const agent = async (slug, inFolder?) => (await api.get(`${await folder(inFolder)}/agents/${slug}`)).body;
      return {
        ...commands(bed.gateway.url, name, body.adminToken),
        as: ({ token }) => commands(bed.gateway.url, name, token),
        name,
        api,
        folder,
        agent,
        async events() {
          const headers = { authorization: `Bearer ${api.token}` };
          const log = await fetch(`${bed.gateway.url}/default/${name}/api/v1/audit/export`, { headers });
          return (await log.text()).match(/schemaVersion/g).length;
        },
        /** The request that a call to the agent makes of a mock. */
        async sent(slug, mock = bed.mock, inFolder?) {
          const reply = await call((await agent(slug, inFolder)).a2aUrl, body.adminToken);
          expect(reply.status, reply.text).toBe(200);
          return mock.calls.at(-1);
        },
      };
    },
  };
  beforeAll(async () => {
    [bed.issuer, bed.mock, bed.other] = await Promise.all([startIssuer(), startMockAgent(), startMockAgent()]);
    const tenants = WITH_ISSUER.map((name) => `default/${name}`).join();
    const flags = { 'oidc-issuer': bed.issuer.url, 'oidc-audience': AUDIENCE, 'oidc-tenants': tenants };
    bed.gateway = await startGateway({ flags });
  });
  afterAll(() => Promise.all([bed.gateway, bed.issuer, bed.mock, bed.other].map((each) => each.stop())));
  return bed;
}

/** A file that has only these lists, in the folder Shared. */
export const inShared = (lists) => ({ folders: [{ name: 'Shared', ...lists }] });
