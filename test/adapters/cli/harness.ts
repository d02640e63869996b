import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gatehouse } from '../../support/gateway.js';

/** Stands in for the developer's own saved logins. It does not exist, and only a login would create it. */
const NO_LOGINS = join(tmpdir(), `gatehouse-test-${randomUUID()}`);

/** The built command, pointed at a gateway. `ok` and `json` expect success, and `fails` one line on stderr. */
export function commandLine(url, token, moreEnv = {}) {
  const run = (args, { env = {}, input = '' } = {}) =>
    gatehouse(typeof args === 'string' ? args.split(' ') : args, {
      env: { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: token, GATEHOUSE_CONFIG_DIR: NO_LOGINS, ...moreEnv, ...env },
      input,
    });
  const ok = async (args, options?) => {
    const { code, stdout, stderr } = await run(args, options);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  return {
    run,
    ok,
    json: async (args, options?) => JSON.parse(await ok(`${args} --json`, options)),
    async fails(args, options?) {
      const { code, stderr } = await run(args, options);
      expect(stderr).toMatch(/^gatehouse: .+\n$/);
      expect(code).toBe(1);
      return stderr;
    },
  };
}
