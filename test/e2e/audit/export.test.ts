import { createHash, verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { ExportCheck } from '../../../src/application/audit/export-format.js';
import { replyOf } from '../../support/api.js';
import { expectRefusal, useScene } from '../../support/scene.js';
import { askForExport, exported } from './exports.js';
import { aMomentBetween } from './moments.js';

const scene = useScene();
const exportOf = (query?, client = scene.admin) => exported(scene.gateway, client, query);
const typesIn = ({ events }) => events.map(({ type }) => type);
const textOf = async (query) => (await askForExport(scene.gateway, scene.admin, query)).text();

function check(lines) {
  const checker = new ExportCheck();
  checker.take(lines.slice(0, 2));
  checker.take(lines.slice(2));
  return checker.end();
}

test('an export can be checked as the manual says, with no code of ours', async () => {
  await scene.newAgent({ description: 'Line\u2028break, \u202e and \u0085' });
  const { text, seal, events } = await exportOf();
  const last = text.trimEnd().split('\n').at(-1);
  const { publicKey } = (await scene.admin.get('/audit/public-key')).body;

  expect(seal).toMatchObject({ tenant: 'default/default', filter: {}, count: events.length });
  expect(
    createHash('sha256')
      .update(text.slice(0, -last.length - 1))
      .digest('hex'),
  ).toBe(seal.hash);
  const signed = Buffer.from(last.replace(seal.signature, ''));
  expect(verify(null, signed, publicKey, Buffer.from(seal.signature, 'base64url'))).toBe(true);
  expect(text).toMatch(/^[ -~\n]+$/);
  const listed = (await scene.admin.get('/history?limit=1000')).body.items;
  expect(events.map(({ id }) => id).sort()).toEqual(listed.map(({ id }) => id).sort());
  expect(events.map(({ at }) => at)).toEqual(listed.map(({ at }) => at));
});

test.each(['jsonl', 'csv'])(
  'in %s, any line that is edited, inserted, dropped or moved is caught, and any cut',
  async (format) => {
    await scene.newAgent();
    await scene.newUser('Auditor');
    const text = await textOf(`folderKey=${scene.folder}&format=${format}`);
    const lines = text.trimEnd().split('\n');
    expect(check(lines).right).toMatchObject({ count: 3 });

    const forgeries = lines.flatMap((line, n) => [
      lines.with(n, line.replace(/\d/, (digit) => String((Number(digit) + 1) % 10)).replace('actor', 'Actor')),
      lines.with(n, `${line} `),
      lines.toSpliced(n, 0, line),
      lines.toSpliced(n, 0, ''),
      lines.toSpliced(n, 1),
      lines.toSpliced(n, 1).toSpliced((n + 1) % lines.length, 0, line),
      lines.slice(0, n),
      [...lines.slice(0, n), line.slice(0, -1)],
      [...lines, line],
    ]);
    const seal = lines.at(-1);
    const nextTo = (character) => String.fromCharCode(character.charCodeAt(0) + 1);
    forgeries.push(...[...seal].map((each, n) => lines.with(-1, seal.slice(0, n) + nextTo(each) + seal.slice(n + 1))));
    expect(forgeries.filter((forged) => check(forged).right)).toEqual([]);
  },
);

test("it holds no secret, no token's hash, and nothing of another tenant", async () => {
  await scene.newAgent({ headers: [{ name: 'X-Key', value: 'hunter2' }], endpointUrl: 'https://a.example/?k=hunter3' });
  await scene.admin.newApplication();
  const { adminToken, adminId, id } = (await scene.admin.post('/tenants', { name: 'other' })).body;

  const ours = await exportOf();
  expect(typesIn(ours)).toEqual(expect.arrayContaining(['TokenIssued', 'ClientSecretIssued']));
  for (const text of [JSON.stringify(ours.events), (await textOf('format=csv')).replace(/.*\n$/, '')])
    expect(text).not.toMatch(new RegExp(`hunter|[\\da-f]{64}|${adminId}|${id}`));

  const ask = async (query) =>
    replyOf(await askForExport(scene.gateway, { token: adminToken }, query, 'default/other'));
  expectRefusal(await ask(`folderKey=${scene.folder}`), 403, 'NO_FOLDER_ACCESS');
  expectRefusal(await ask('of=installation'), 403, 'PERMISSION_MISSING', 'Installation.Manage');
  expect(typesIn(await exportOf('of=installation'))).toEqual(['OrganizationCreated', 'TenantCreated', 'TenantCreated']);
});

test("a folder's auditor gets the folders that they audit, and the seal says so", async () => {
  const [auditor, hidden] = [await scene.newUser('Auditor'), await scene.admin.newFolder()];
  await scene.admin.put(`/folders/${hidden}/members/${auditor.id}`, { roles: ['Automation User'] });
  await scene.admin.newAgent(hidden, { agentCardJson: scene.upstream.card });
  await scene.newAgent();

  const own = await exportOf('', auditor);
  expect([typesIn(own), own.seal.filter]).toEqual([
    ['FolderCreated', 'RolesAssigned', 'AgentRegistered'],
    { folderKeys: [scene.folder] },
  ]);
  expect(own.text).not.toContain(hidden);
  const ask = async (client, query?) => replyOf(await askForExport(scene.gateway, client, query));
  expectRefusal(await ask(auditor, `folderKey=${hidden}`), 403, 'PERMISSION_MISSING', 'Audit.View');
  expectRefusal(await ask(await scene.newUser('Automation Developer')), 403, 'PERMISSION_MISSING', 'Audit.View');
});

test('each filter narrows it as it does the list, and is signed', async () => {
  const [editor, agent] = [await scene.newUser('Automation Developer'), await scene.newAgent()];
  const from = await aMomentBetween();
  await editor.patch(agent.path, { description: 'Edited' });
  const to = await aMomentBetween();
  await scene.admin.delete(agent.path);

  for (const filter of [{ from, to }, { actorId: editor.id }, { subjectId: agent.id, type: 'DescriptionChanged' }]) {
    const narrowed = await exportOf(new URLSearchParams(filter).toString());
    expect([typesIn(narrowed), narrowed.seal.filter]).toEqual([['DescriptionChanged'], filter]);
  }
  await scene.admin.delete(`/folders/${scene.folder}`);
  expect(typesIn(await exportOf(`folderKey=${scene.folder}&from=${to}`))).toEqual(['AgentRemoved', 'FolderDeleted']);
});

test('in CSV each change is one row, and no text becomes a formula, whether cells end at commas or at semicolons', async () => {
  const agent = await scene.newAgent({ name: '=HYPERLINK("http://a.example")', description: 'Before' });
  await scene.admin.patch(agent.path, { description: 'a;=1+1\n@b; "-2' });
  const response = await askForExport(scene.gateway, scene.admin, `format=csv&subjectId=${agent.id}`);
  const bytes = Buffer.from(await response.arrayBuffer());
  const rows = bytes.toString().trimEnd().split('\n');

  expect([response.headers.get('content-type'), [...bytes.subarray(0, 3)]]).toEqual([
    'text/csv; charset=utf-8',
    [0xef, 0xbb, 0xbf],
  ]);
  expect(rows).toHaveLength(4);
  expect(rows[2]).toContain(`"'=HYPERLINK(""http://a.example"")"`);
  expect(rows[2]).toContain(`"description: ""Before"" → ""a;'=1+1\\n@b;`);
  expect(rows.join('\n')).not.toMatch(/(^|[,;])[ "]*[=+\-@]/m);
});
