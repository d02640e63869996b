import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { commandLine } from '../adapters/cli/harness.js';
import { call } from '../support/a2a.js';
import { startGateway } from '../support/gateway.js';
import { cardFor, sendJson, startMockAgent } from '../support/mock-agent.js';

let gateway, mock, cli;
beforeAll(async () => {
  [gateway, mock] = await Promise.all([startGateway(), startMockAgent()]);
  cli = commandLine(gateway.url, gateway.adminToken);
});
afterAll(() => Promise.all([gateway.stop(), mock.stop()]));

const add = (slug, more = '', options?) =>
  cli.json(`agent add --slug ${slug} --name ${slug} --card-url ${mock.cardUrl}${more}`, options);

async function headersSentTo({ a2aUrl }) {
  await call(a2aUrl, gateway.adminToken);
  return mock.calls.at(-1).headers;
}

it('takes an agent from registration to removal', async () => {
  const header = ['--header', 'Authorization:Bearer s3cret'];
  expect(await cli.ok(['agent', 'add', '--slug', 'weather', '--card-url', mock.cardUrl, ...header])).toMatch(
    /^Registered weather at http:\S+\/weather\/\n$/,
  );
  expect(mock.gets.at(-1).headers.authorization).toBe('Bearer s3cret');
  expect(await cli.ok('agent list --search weath')).toMatch(/^SLUG +NAME .*\nweather +Mock agent +yes +1.0, 0.3 .*\n$/);
  expect(await cli.ok(['agent', 'show', 'mock AGENT'])).toMatch(/^Headers +Authorization:\*{4}$/m);

  expect(await cli.ok('agent refresh weather')).toBe('Nothing changed in weather.\n');
  expect(await cli.json('agent off weather')).toMatchObject({ isActive: false });
  expect(await cli.json('agent on weather')).toMatchObject({ isActive: true });
  expect(await cli.ok('agent history weather')).toMatch(/^2 .* admin +AgentSwitchedOff +isActive: true → false$/m);

  await cli.ok('agent remove weather');
  expect(await cli.fails('agent show weather')).toMatch(/agent list.* \(AGENT_NOT_FOUND, trace [0-9a-f]{32}\)/);
});

it('edits the headers and timeouts it is told of, and keeps the others', async () => {
  const agent = await add('edited', ' --header-file - --idle-ms 5000', { input: '\ufeffA:1\r\nB:2\r\nC:3\r\n' });
  const edited = await cli.json('agent edit edited --header b:20 --header D:4 --remove-header C --connect-ms 900');
  expect(edited.timeouts).toEqual({ connectMs: 900, idleMs: 5000 });
  const sent = await headersSentTo(agent);
  expect([sent.a, sent.b, sent.c, sent.d]).toEqual(['1', '20', undefined, '4']);

  const again = await cli.json('agent edit edited --idle-ms default --tasks shared --no-push-notifications');
  expect(again).toMatchObject({ tasks: 'shared', pushNotifications: false, headers: edited.headers });
  expect(again.timeouts).toEqual({ connectMs: 900 });
  expect(await cli.fails('agent edit edited')).toContain('No change was named');
});

it('sends the revision it read with an edit', async () => {
  const agent = await add('guarded');
  const standIn = await startMockAgent();
  standIn.onGet = standIn.onCall = (_, response) => sendJson(response, { ...agent, revision: 7 });
  await commandLine(standIn.origin, 'token').ok(`agent edit guarded --header A:1 --folder ${agent.id}`);
  await standIn.stop();
  expect(standIn.calls[0].headers['if-match']).toBe('"7"');
});

it('registers a card from stdin, prints its warning, and disarms its text', async () => {
  const card = { ...cardFor('http://10.0.0.5/rpc'), description: 'red\x1b[31m\x9b2J\nline' };
  const { code, stderr } = await cli.run('agent add --slug pasted --name Pasted --card -', {
    input: JSON.stringify(card),
  });
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^Warning: .*--allow-private 10.0.0.5:80\n$/)]);
  expect(await cli.ok('agent show pasted')).toMatch(/^Description +red�\[31m�2J line$/m);
  expect((await cli.json('agent show pasted')).description).toBe(card.description);
  expect(await cli.fails('agent refresh pasted')).toContain('set --card-url');
});

it('asks for --confirm-origin before following a card elsewhere', async () => {
  const moving = await startMockAgent();
  await cli.ok(`agent add --slug moving --name Moving --card-url ${moving.origin} --header A:1`);
  moving.card = mock.card;
  expect(await cli.fails('agent refresh moving')).toContain('--confirm-origin');
  expect(await cli.ok('agent refresh moving --confirm-origin')).toContain('Refreshed moving');
  await moving.stop();
});

it('reads a card in UTF-16, and says what is wrong with a file', async () => {
  const [path, text] = [join(gateway.dataDir, 'card.json'), JSON.stringify({ ...mock.card, name: 'Météo' })];
  writeFileSync(path, `\ufeff${text}`, 'utf16le');
  await cli.ok(['agent', 'add', '--slug', 'wide', '--card', path]);
  expect(await cli.ok('agent show wide')).toContain('Météo');
  await cli.ok('agent remove wide');
  writeFileSync(path, text, 'latin1');
  expect(await cli.fails(['agent', 'add', '--slug', 'x', '--card', path])).toContain('--card is not UTF-8');
  expect(await cli.fails('agent add --slug x --card nowhere.json')).toContain('--card cannot be read: no such file');
  expect(await cli.fails('agent add --slug x --card - --header-file -')).toContain('only once');
});

it.each([
  [['--header', 'Bearer s3cret']],
  [['--header', 'Authorization:', 'Bearer', 's3cret']],
  [['--header', 'X-Key:s3cret\nY:z']],
  [['--heder=X-Key:s3cret']],
  [['-HX-Key:s3cret']],
  [['--header-file', 'X-Key:s3cret']],
])('does not repeat the secret in %j', async (flags) => {
  const line = await cli.fails(['agent', 'add', '--slug', 'x', '--card-url', mock.cardUrl, ...flags]);
  expect(line).not.toContain('s3cret');
});
