import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { browse, newConnection, sentOnCall, startOAuthServer, startTokenEndpoint } from '../support/credentials.js';
import { useScene } from '../support/scene.js';
import { scratchFile } from '../support/scratch-file.js';

const scene = useScene();
const cliOf = ({ token }, env = {}) =>
  commandLine(scene.gateway.url, token, { GATEHOUSE_FOLDER: scene.folder, ...env });
const sentTo = (agent, who = scene.admin) => sentOnCall(scene.upstream, agent, who);

function fileHolding(text) {
  const path = scratchFile('file');
  writeFileSync(path, text, { mode: 0o700 });
  return path;
}

test('an asset is made from a file as people save it, rotated from stdin, approved and removed', async () => {
  const [admin, developer] = [cliOf(scene.admin), cliOf(await scene.newUser('Automation Developer'))];
  await developer.ok(`asset add Key --value-file ${fileHolding('\ufefffirst\r\n')}`);
  const agent = await developer.json(
    `agent add --slug weather --card-url ${scene.upstream.cardUrl} --header X-Key:%ASSETS/Key%`,
  );
  expect((await sentTo(agent))['x-key']).toBe('first');

  const { stdout, stderr } = await admin.run('asset edit Key --value-file -', { input: 'second\n' });
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('used by weather'),
    expect.stringContaining('agent edit weather --approve-secrets'),
  ]);
  await admin.ok(`agent edit weather --approve-secrets ${scene.upstream.origin}`);
  expect((await sentTo(agent))['x-key']).toBe('second');
  expect(await admin.ok('asset show Key')).toMatch(/Value +\*{4}\nUsed by +weather/);
  await admin.ok('asset remove Key');
  expect(await admin.json('asset list')).toEqual([]);
});

test('a value is read as its type requires, and a mistake is named without the value', async () => {
  const cli = cliOf(scene.admin);
  await cli.ok('asset add Count --type Integer --value 7');
  await cli.ok('asset add Login --type Credential --username ada --value hunter2');
  expect(await cli.fails('asset add Other --type Bool --value hunter2')).toMatch(/^(?!.*hunter2).*true or false/);
  expect(await cli.fails('asset add Other --type Credential --value hunter2')).toContain('--username');
  expect(await cli.fails('asset add Other --value-file -', { input: '\n' })).toContain('is empty');
});

test("a shared connection is made, tested, made an agent's default, switched off and taken away", async () => {
  const [cli, tokens, agent] = [cliOf(scene.admin), await startTokenEndpoint(), await scene.newAgent()];
  await cli.ok(
    `connection add Provider --token-url ${tokens.origin} --client-id cli --client-secret-file - --scope a`,
    { input: 'hunter2\n' },
  );
  await cli.ok('connection edit Provider --no-scope');
  await cli.ok('connection test provider');
  expect([atob(tokens.calls[0].headers.authorization.slice(6)), `${tokens.calls[0].bytes}`]).toEqual([
    'cli:hunter2',
    'grant_type=client_credentials',
  ]);
  await cli.ok(`agent edit ${agent.slug} --connection Provider`);
  expect((await sentTo(agent)).authorization).toBe('Bearer cli-1');

  await cli.ok('connection off Provider');
  expect(await cli.ok(`agent connections ${agent.slug}`)).toMatch(/default +Provider +Unavailable/);
  await cli.ok(`agent edit ${agent.slug} --no-connection`);
  expect((await sentTo(agent)).authorization).toBeUndefined();
  await cli.ok('connection remove Provider');
  expect(await cli.fails('connection show Provider')).toContain('no connection "Provider"');
});

test.skipIf(process.platform === 'win32')(
  'a user authorizes a personal connection in a browser, and attaches it',
  async () => {
    const [user, oauth, agent] = [
      await scene.newUser('Automation User'),
      await startOAuthServer(),
      await scene.newAgent(),
    ];
    const browser = fileHolding(`#!/bin/sh\nexec "${process.execPath}" -e 'fetch(process.argv[1])' "$1"\n`);
    const cli = cliOf(user, { BROWSER: browser });
    const urls = `--authorization-url ${oauth.origin}/authorize --token-url ${oauth.origin}/token`;
    await cli.ok(`connection add Mine --personal --kind authorization-code ${urls} --client-id public`);
    expect(await cli.ok('connection authorize Mine')).toBe('Authorized Mine.\n');
    expect(await cli.ok(`agent attach ${agent.slug} Mine`)).toContain('Active');
    expect((await sentTo(agent, user)).authorization).toBe(`Bearer ${oauth.issued[0].reply.access_token}`);
    await cli.ok(`agent detach ${agent.slug}`);
    expect((await sentTo(agent, user)).authorization).toBeUndefined();
  },
);

test('with a browser on another machine, the proof is pasted', async () => {
  const [cli, oauth] = [cliOf(scene.admin), await startOAuthServer()];
  const { name } = await newConnection(scene.admin, scene.folder, oauth.userClient);
  const proof = await browse(await cli.ok(`connection authorize ${name} --no-browser`));
  expect((await cli.json(`connection authorize ${name} --proof ${proof}`)).state).toBe('Ready');
});
