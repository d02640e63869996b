import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useCallBed } from '../../support/call-bed.js';
import { BIN, gatehouse, scratchDirectory } from '../../support/gateway.js';
import { background, connectRelay, newRelay, NO_DIRECT_WAY } from '../../support/relay.js';

const bed = useCallBed(NO_DIRECT_WAY);
const target = () => ({ GATEHOUSE_URL: bed.gateway.url, GATEHOUSE_TOKEN: bed.admin.token });
const run = (words, env = target()) => gatehouse(words.split(' '), { env });

function scratch() {
  const directory = scratchDirectory();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test('the example reaches the sample agent through a relay', async () => {
  const [directory, sample] = [scratch(), background([process.execPath, BIN, 'sample-agent', '--port', '0'])];
  writeFileSync(join(directory, 'gatehouse'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  await sample.says('listening');
  const [AGENT] = /http:\/\/[\d.:]+/.exec(sample.output);
  const example = background(['sh', 'examples/relay.sh'], {
    ...target(),
    AGENT,
    PATH: `${directory}:${process.env.PATH}`,
  });
  expect(await example.ended, example.output).toBe(0);
  expect(example.output).toMatch(/Plant +online +1.*allow-list +passed.*Hello from outside/s);
});

test('relays are edited, given to agents, rotated and revoked by name', async () => {
  const { name, state } = await newRelay(bed.admin);
  await run(`relay edit ${name} --name Depot --for Shared --for ${bed.folder}`);
  expect((await run('relay list')).stdout).toMatch(/Depot +offline +0 .*Shared/);
  const edit = async (flag) =>
    JSON.parse((await run(`agent edit ${bed.agent.slug} --folder ${bed.folder} --json ${flag}`)).stdout);
  expect(await edit('--relay depot')).toMatchObject({ relayId: (await state()).id, pushNotifications: false });
  expect(await edit('--no-relay')).toMatchObject({ relayId: null, connectionType: 'standard' });

  // As an editor on Windows saves it.
  const file = join(scratch(), 'token');
  writeFileSync(file, `\ufeff${(await run('relay rotate Depot')).stdout.replace('\n', '\r\n')}`);
  const client = await connectRelay(bed.gateway.url, {}, [`${bed.upstream.origin}/`], {
    env: { GATEHOUSE_RELAY_TOKEN_FILE: file },
  });
  expect((await run('relay revoke Depot')).code).toBe(0);
  expect(await client.ended).toBe(1);
});

test.each([
  ['--allow 127.0.0.1:9', 'origin'],
  ['--allow http://127.0.0.1:9/rpc', 'no path'],
  ['--allow http://user:hunter2@127.0.0.1:9', 'origin'],
  ['--allow ,', '--allow'],
  ['--allow http://127.0.0.1:9 --ca-file package.json', 'PEM'],
  ['--allow http://127.0.0.1:9', 'GATEHOUSE_RELAY_TOKEN'],
])('connect %s is refused in one line', async (flags, words) => {
  const { code, stderr } = await run(`relay connect ${flags}`);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^gatehouse: [^\n]*\n$/)]);
  expect(stderr).toContain(words);
  expect(stderr).not.toContain('hunter2');
});
