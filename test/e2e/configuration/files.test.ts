import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineCounter } from 'yaml';
import { referenceTo } from '../../../src/adapters/cli/configuration/export-secrets.js';
import { parseTree } from '../../../src/adapters/cli/configuration/file/tree.js';
import { valueOf } from '../../../src/adapters/cli/configuration/file/values.js';
import { toYaml } from '../../../src/adapters/cli/configuration/file/write-yaml.js';
import { printable } from '../../../src/adapters/cli/text.js';
import { gatehouse } from '../../support/gateway.js';
import { useBed } from './bed.js';

const bed = useBed();

const TYPED = `
x-limits: &limits
  timeouts: { idleMs: "5000" }
  tasks: shared
users:
  - name: no
  - name: 007
    isActive: No
folders:
  - name: 2027
    agents:
      - <<: *limits
        slug: 1e3
        tasks: private
        pushNotifications: off
        description: >
          Folded
          text
        agentCardJson:
          version: 1.10
          supportedInterfaces:
            - { url: 'https://example.com/rpc', protocolBinding: JSONRPC, protocolVersion: 1.0 }
    deployments:
      - { name: Écho, version: 1.0, runtime: { kind: echo } }
`;

test('a field decides the type of its value, however the file is saved', async () => {
  const tenant = await bed.newTenant();
  await tenant.apply(TYPED);
  const { users, folders } = JSON.parse((await tenant.export('--json')).stdout);
  expect(users).toEqual([{ name: '007', isActive: false }, { name: 'admin' }, { name: 'no' }]);
  expect(folders[0].deployments).toMatchObject([{ version: '1.0' }]);
  expect(await tenant.agent('1e3', '2027')).toMatchObject({
    tasks: 'private',
    timeouts: { idleMs: 5000 },
    pushNotifications: false,
    description: 'Folded text\n',
    versions: ['1.0'],
    card: { version: '1.10' },
  });
  const saved = [
    `\ufeff${TYPED.replaceAll('\n', '\r\n')}`,
    TYPED.replaceAll('\n', '\r'),
    TYPED.normalize('NFD'),
    Buffer.from(`\ufeff${TYPED}`, 'utf16le'),
    `---${TYPED}...\n\n`,
    TYPED.replace(/(?<!Folded|text)$/gm, '  ').trimEnd(),
  ];
  for (const text of saved) expect(await tenant.apply(text)).toMatch(/Nothing to change.\n$/);
});

const AGENT = 'folders:\n  - name: Shared\n    agents:\n      - slug: a\n        agentCardUrl: https://example.com\n';
const bomb = Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');

test.for([
  ['', '1:1: The file is empty.'],
  ['users:\n', '1:1: users must be a list'],
  ['users: []\nroles: []\nusers: []\n', '3:1: This field is given twice.'],
  ['{\n\t"users": [],\n\t"users": []\n}', '3:2: This field is given twice.'],
  ['users:\n\t- name: a\n', '2:1: This is indented with a tab.'],
  ['users:\n  - name: “ada”\n', '2:11: This has curly quotes'],
  ['{ “users”: [] }', '1:3: This has curly quotes'],
  ['users:\n  - name: a\n\u00a0\u00a0- name: b\n', '3:1: This has a no-break'],
  ['users:\n  - name:\u00a0a\n    isActive: true\n', '2:5: This has a no-break'],
  ['users:\n  - name:\u00a0a\n', '2:5: This has a no-break'],
  ['```yaml\nusers: []\n```\n', '1:1: This is the fence'],
  ['// Ours\n{ "users": [] }', '1:1: A comment begins with #'],
  ['users: []\n---\nroles: []\n', '2:1: A second document'],
  ['users:\n  - name: {{ name }}\n', "2:12: A field's name must be text."],
  ['users:\n  - name: Ada\n  - name: ada\n', '3:5: users[1] is the same one as users[0].'],
  ['users: &a [*a]', '1:12: No anchor'],
  [`x-0: &a0 []\n${bomb}`, '16:12: With its aliases written out, this is over the limit'],
  [`users: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'This is nested too deeply.'],
  [`${AGENT}        header: []\n`, '6:9: folders[0].agents[0].header is not a known field'],
  [`${AGENT}        timeouts: { idleMs: 010 }\n`, '6:21: folders[0].agents[0].timeouts.idleMs must be a whole number'],
  [`${AGENT}        headers:\n          - name: X\n            value: %ASSETS/Key%\n`, '8:20: Text that begins with %'],
  [`${AGENT}        headers:\n          - { name: Host, value: x }\n`, '7:13: headers[0] names Host'],
  [
    `${AGENT}        headers:\n          - name: X\n            value: \${NAME}\n`,
    '8:13: headers[0].value looks like a template',
  ],
  [
    `${AGENT}        guardrails:\n          - { name: g, check: regex, action: log, pattern: "(?=a)" }\n`,
    '7:51: guardrails[0].pattern is not in RE2',
  ],
  [
    `${AGENT}        headers:\n          - { name: X, value: { var: KEY } }\n`,
    '7:24: folders[0].agents[0].headers[0].value must be text, or {env: NAME}',
  ],
  [`${AGENT}        relay: plant\n`, '6:9: There is no relay "plant"'],
  [`${AGENT}        agentCardFile: card.json\n`, '4:9: An agent needs exactly one of'],
])('mistake %# is refused at its line and column', async ([text, message]) => {
  expect(await (await bed.newTenant()).refuses(text)).toContain(message);
});

test('the whole file is checked before anything changes, and every problem is reported', async () => {
  const tenant = await bed.newTenant();
  const events = await tenant.events();
  const said = await tenant.refuses(`users: [{ name: ada }]
folders:
  - name: New
    members: [{ user: ada, roles: [Nobody] }]
    agents: [{ slug: a, agentCardJson: { name: no endpoint } }]
    deployments: [{ name: d, runtime: { kind: openai } }, { name: e, runtime: { kind: echo }, tools: [a, b] }]
`);
  expect(said.split('\n')).toEqual([
    expect.stringContaining('gateway.yaml:4:36: There is no role "Nobody"'),
    expect.stringContaining('gateway.yaml:5:25: The card cannot be used'),
    expect.stringContaining('gateway.yaml:6:30: runtime.baseUrl is required'),
    expect.stringContaining('gateway.yaml:6:106: There is no agent b'),
    'There are 4 problems. Nothing was changed.',
  ]);
  expect(await tenant.events()).toBe(events);
});

test('any text that an export writes, through a terminal, reads back the same', () => {
  const unit = fc.constantFrom(...'a1 \n\r\t#:-"\'\\%“\u00a0\u0085\u2028\u202e\ufeff\ud800😀~|>', 'null', '---');
  const list = { type: 'array', items: { properties: { text: { type: 'string' } } } };
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (text) => {
      const tree = parseTree(printable(toYaml([{ text }])), new LineCounter());
      expect(valueOf(tree, list, false)).toEqual([{ text }]);
    }),
    { numRuns: 3000 },
  );
});

test('no two secrets share the name of a variable', () => {
  const names = [
    ['a-b', 'c'],
    ['a', 'b-c'],
    ['a b', 'c'],
    ['a_b', 'c'],
    ['a--b', 'c'],
    ['a', 'b', 'c'],
    ['é', 'c'],
    ['è', 'c'],
  ];
  expect(new Set(names.map((each) => referenceTo('asset', ...each).env)).size).toBe(names.length);
});

test('the published schema is the one that the command prints', async () => {
  const { stdout } = await gatehouse(['schema']);
  expect(JSON.parse(readFileSync('schema/configuration.json', 'utf8'))).toEqual(JSON.parse(stdout));
});

test("the manual's example is a valid file", async () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(readFileSync('docs/apply.md', 'utf8'));
  const tenant = await bed.newTenant('one');
  tenant.write('cards/plant.json', bed.mock.card);
  tenant.write('secrets/model-key', 'x');
  const env = { WEATHER_KEY: 'x', CRM_SECRET: 'x', PLANT_TOKEN: 'x' };
  expect(await tenant.apply(example, env, '--dry-run')).toContain('Would create 13,');
});

test('the example file leads to a call', async () => {
  const tenant = await bed.newTenant();
  const example = readFileSync('examples/gateway.yaml', 'utf8').replaceAll('http://127.0.0.1:8701', bed.mock.origin);
  await tenant.apply(example, { SAMPLE_AGENT_KEY: 'key' });
  expect((await tenant.sent('sample', bed.mock, 'Support')).headers.authorization).toBe('Bearer key');
});
