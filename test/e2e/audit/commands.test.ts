import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../adapters/cli/harness.js';
import { call } from '../../support/a2a.js';
import { startGateway } from '../../support/gateway.js';
import { cardFor, startMockAgent } from '../../support/mock-agent.js';
import { scratchFile } from '../../support/scratch-file.js';
import { aMomentBetween } from './moments.js';

let gateway, cli, auditor, caller, editor, tuesday, agent, folder, log, key;
beforeAll(async () => {
  gateway = await startGateway();
  const { admin } = gateway;
  [{ key: folder }] = (await admin.get('/folders')).body.items;
  [auditor, caller, editor] = [
    await admin.newUser(folder, ['Auditor']),
    await admin.newUser(folder),
    await admin.newUser(folder, ['Automation Developer']),
  ];
  const agentCardJson = cardFor('https://agent.example/rpc');
  const headers = [{ name: 'X-Key', value: 'hunter2' }];
  agent = await admin.newAgent(folder, { slug: 'weather', name: 'Météo', description: 'Rain', agentCardJson, headers });
  tuesday = await aMomentBetween();
  await editor.patch(agent.path, { description: 'Sun\u001b[2J', headers: [{ name: 'X-Key', value: 'hunter3' }] });
  await admin.delete(`/folders/${folder}/members/${caller.id}`);
  cli = commandLine(gateway.url, auditor.token);
  [log, key] = await Promise.all([cli.ok('audit export'), cli.ok('audit public-key')]);
});
afterAll(() => gateway.stop());

function saved(content) {
  const file = scratchFile('file');
  writeFileSync(file, content);
  return file;
}
const offline = commandLine('', '');
const verifying = (text, pem = key) => `audit verify --file ${saved(text)} --public-key ${saved(pem)}`;

test('who changed this agent?', async () => {
  const output = await cli.ok('agent history weather');
  expect(output).toMatch(
    new RegExp(`^2 .* ${editor.name} +DescriptionChanged +description: "Rain" → "Sun\\\\u001b`, 'm'),
  );
  expect(output).toMatch(/^3 .* HeadersChanged +headers.X-Key: secret changed$/m);
  expect(await cli.fails('history')).toContain('give --folder');
  expect(await cli.json(`history --folder Shared --actor ${editor.name} --newest`)).toMatchObject([
    { revision: 3 },
    { revision: 2 },
  ]);
});

test('what did it look like last Tuesday?', async () => {
  expect(await cli.ok(`agent show weather --at ${tuesday}`)).toMatch(/^Description +Rain$/m);
  expect(await cli.ok(`agent diff weather --from ${tuesday} --to 2`)).toBe(
    'From revision 1 to revision 2:\ndescription: "Rain" → "Sun\\u001b[2J"\n',
  );
});

test('who could call it then?', async () => {
  expect(await cli.ok(`agent callers weather --at ${tuesday}`)).toMatch(
    new RegExp(`^${caller.name} +user +${caller.id} +Automation User in the folder$`, 'm'),
  );
  expect(await cli.ok('agent callers weather')).not.toContain(caller.name);
  expect(await cli.ok(`member list --at ${tuesday}`)).toContain(caller.name);
  expect(await cli.ok(`member diff --from ${tuesday}`)).toContain(`(${caller.id}): ["Automation User"] → (none)`);
});

test('which configuration served this call?', async () => {
  const { admin } = gateway;
  const [upstream, elsewhere] = [await startMockAgent(), await admin.newFolder()];
  onTestFinished(upstream.stop);
  const served = await admin.newAgent(elsewhere, { agentCardJson: upstream.card, description: 'As it served' });
  await call(served.a2aUrl, admin.token);
  await admin.patch(served.path, { description: 'As it is' });
  const [{ traceId }] = (await admin.get(`/traces?agentId=${served.id}`)).body.items;

  const { token } = await admin.newUser(elsewhere, ['Auditor']);
  expect(await commandLine(gateway.url, token).ok(`trace show ${traceId}`)).toContain('As it served');
  await cli.fails(`trace show ${traceId}`);
});

test('has anyone tampered with the record?', async () => {
  const kept = saved(`Kept in a mail:\r\n${await cli.ok('audit checkpoint')}`);
  expect(await cli.ok(`audit verify --checkpoint ${kept}`)).toMatch(
    /^The history is whole.*\nIt agrees with the checkpoints/,
  );
  expect(await offline.ok(verifying(log))).toMatch(
    new RegExp(`^The export is whole: 8 events.*\\n.* only folderKeys ${folder}`),
  );
  await offline.ok(verifying(await cli.ok('audit export --csv')));
});

test('an export and a key that were saved on Windows still verify', async () => {
  const asSaved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
  await offline.ok(verifying(asSaved(log), asSaved(key)));
  expect(await offline.fails(verifying(Buffer.from(asSaved(log), 'utf16le')))).toContain('Save it as UTF-8');
});

test('an altered export is refused with its cause, and none of it is replayed', async () => {
  expect(await offline.fails(verifying(log.replace('Rain', 'Snow')))).toContain('a line was edited');
  expect(await offline.fails(verifying(log.replace(/.*\n/, '')))).toContain(
    'signed with 8 events, and has lines for 7',
  );
  expect(await offline.fails(verifying(log.replace(/.*\n$/, '')))).toContain('cut short');
  expect(await offline.fails(verifying(log, 'no key'))).toContain('holds no Ed25519 public key');
  expect(await offline.fails(`audit verify --file ${saved(log)}`)).toContain('go together');
  expect(await offline.run(`audit replay --file ${saved(log.replace('Rain', 'Snow'))}`)).toMatchObject({
    code: 1,
    stdout: '',
  });
});

test('a replay gives the same from the gateway as from an export, and stops at a time', async () => {
  const live = await cli.ok('audit replay');
  expect(await offline.ok(`audit replay --file ${saved(log)} --public-key ${saved(key)}`)).toBe(live);
  expect(live).toMatch(new RegExp(`Z  ${editor.name}  HeadersChanged Météo  headers.X-Key: secret changed\\n`));
  expect(live).toMatch(new RegExp(`^agent +Shared +Météo +${agent.id} .*revision: 3`, 'm'));

  expect(await cli.json(`audit replay --at ${tuesday} --subject ${agent.id}`)).toMatchObject({
    timeline: [{ type: 'AgentRegistered' }],
    state: [{ kind: 'agent', fields: { revision: 1, description: 'Rain' } }],
  });
  const partial = saved(await cli.ok('audit export --type DescriptionChanged'));
  expect(await offline.json(`audit replay --file ${partial}`)).toMatchObject({
    timeline: [{ revision: 2 }],
    state: null,
  });
});

test('the time that is printed for a change finds the state that it led to', async () => {
  for (const command of ['agent history weather', 'audit replay']) {
    const [, at] = /(\S+Z) .* DescriptionChanged/.exec(await cli.ok(command));
    expect(await cli.ok(`agent show weather --at ${at}`)).toMatch(/^Description +Sun/m);
  }
});

test('an export is not replayed to a time that it does not reach', async () => {
  const early = saved(await cli.ok(`audit export --to ${tuesday}`));
  expect(await offline.fails(`audit replay --file ${early} --at ${new Date().toISOString()}`)).toContain(
    `ends at ${tuesday}`,
  );
  expect(await offline.fails(`audit replay --file ${saved(log)} --at 2999-01-01`)).toContain('ends at');
});

test('only the file that was checked is replayed, so a pipe is refused', async () => {
  expect(await offline.fails('audit replay --file /dev/null')).toContain('must be a file');
});

test('a CSV export that a spreadsheet has saved again is refused with that cause', async () => {
  const csv = await cli.ok('audit export --csv');
  expect(await offline.fails(verifying(csv.replace(/(?<=^|,)"([\w.:-]*)"(?=,|$)/gm, '$1')))).toContain('spreadsheet');
});
