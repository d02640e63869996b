import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { BIN, cleanEnv, gatehouse, scratchDirectory } from '../support/gateway.js';

let scratch;
beforeEach(() => void (scratch = scratchDirectory()));
afterEach(() => rmSync(scratch, { recursive: true }));

it("shows a first call whatever the user's settings, and leaves nothing behind", async () => {
  const settings = { GATEHOUSE_PORT: 'x', GATEHOUSE_URL: 'x', GATEHOUSE_MASTER_KEY: 'x', GATEHOUSE_TENANT: 'x' };
  const { code, stdout, stderr } = await gatehouse(['demo'], { env: { ...settings, TMPDIR: scratch }, cwd: scratch });

  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain('--header "Authorization:Bearer $SAMPLE_AGENT_KEY"\nRegistered sample at ');
  expect(stdout).toContain('\nHello from the sample agent. You said: Will it rain tomorrow?\n');
  expect(stdout).toMatch(/the key is not there, \S+ is not there\.\n.*HTTP 401/);
  expect(stdout).toMatch(/^1 .* admin +AgentRegistered /m);
  expect(stdout).not.toContain('gth_');
  expect(readdirSync(scratch)).toEqual([]);
});

it.each([
  ['Ctrl-C', (child) => child.kill('SIGINT'), 130],
  ['its reader leaving', (child) => child.stdout.destroy(), 0],
])('cleans up on %s', async (_, interrupt, expectedCode) => {
  const child = spawn(process.execPath, [BIN, 'demo'], { env: { ...cleanEnv(), TMPDIR: scratch } });
  await once(child.stdout, 'data');
  expect(readdirSync(scratch)).toHaveLength(1);
  interrupt(child);
  const [code] = await once(child, 'close');
  expect([code, readdirSync(scratch)]).toEqual([expectedCode, []]);
});
