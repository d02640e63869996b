import { randomUUID } from 'node:crypto';

// The heaviest that the default limits let in, in the shapes that cost most for their size.

export const LARGE = 31_000_000;
export const list = (count, item) => Array.from({ length: count }, (_, n) => item(n));
export const filled = (unit, bytes = LARGE) =>
  unit.repeat(bytes / Buffer.byteLength(JSON.stringify(unit).slice(1, -1)));
export const keyed = (count) => Object.fromEntries(list(count, (n) => [n.toString(36) + '_', 0]));

export const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });
export const sending = (parts, more = {}, method = 'message/send') =>
  rpc(method, { message: { messageId: randomUUID(), role: 'user', parts, ...more } });

export const PARTS = {
  '31 MB of plain text': () => [{ text: filled('plain words ') }],
  '31 MB of text outside ASCII': () => [{ text: filled('naïve 天気 ') }],
  '31 MB of text with one wide character': () => [{ text: `天${filled('plain words ')}` }],
  '31 MB of escapes': () => [{ text: filled('"\n\u0001') }],
  'a file of 23 MB': () => [{ file: { bytes: Buffer.alloc(23e6, 'file').toString('base64'), mimeType: 'text/plain' } }],
  'a file of 22 MB in lines': () => [{ raw: `${'QUJD'.repeat(19)}\n`.repeat(390_000) }],
  '31 MB of data': () => [{ data: { rows: list(990_000, () => 'naïve 天気 and more words') } }],
  'data of 990,000 keys': () => [{ data: keyed(990_000) }],
  '45,000 parts': () => list(45_000, () => ({ text: 'x'.repeat(600) })),
};

const mention = (n) => `//127.0.0.1/${n}?k=v`;
const withParams = (params) => ({ capabilities: { extensions: [{ uri: 'urn:x', params }] } });

/** Fields that bring a card to nearly 1 MiB. */
export const CARDS = {
  '10,000 skills': () => ({
    skills: list(10_000, (n) => ({
      id: `s${n}`,
      description: mention(n),
      tags: ['a', 'b', 'c', 'd'],
    })),
  }),
  '340,000 objects': () => withParams({ all: list(340_000, () => ({})) }),
  '95,000 objects': () => withParams({ all: list(47_000, () => ({ a: {} })) }),
  '95,000 keys': () => withParams(keyed(95_000)),
  '38,000 mentions of its host': () => ({ skills: [{ id: 's', examples: list(38_000, mention) }] }),
  'a host of accents': () => ({ additionalInterfaces: [{ url: `http://e${'\u0301\u0316'.repeat(200_000)}` }] }),
  'one text full of its host': () => ({ description: filled('127.0.0.1 ://? ', 1e6) }),
};

const patterns = (pattern) =>
  list(32, (n) => ({ name: `p${n}`, check: 'regex', action: 'log', ignoreCase: true, pattern: pattern + n }));

/** Fields of a registration. */
export const REGISTRATIONS = {
  '990,000 objects': () => ({ name: list(990_000, () => ({})) }),
  '400,000 keys': () => keyed(400_000),
  'a name of 4 MB of accents': () => ({ name: `e${'\u0301\u0316'.repeat(1e6)}` }),
  'a URL of 4 MB': () => ({ endpointUrl: `http://${'é'.repeat(2e6)}` }),
  '1,000 headers of asset references': () => ({
    headers: list(1000, (n) => ({ name: `h${n}`, value: '%ASSETS/a%'.repeat(400) })),
  }),
  '64 headers of asset references': () => ({
    headers: list(64, (n) => ({ name: `h${n}`, value: list(500, (at) => `%ASSETS/a${at}%`).join('') })),
  }),
  '25,000 guarded words': () => ({
    guardrails: list(5, (n) => ({
      name: `w${n}`,
      check: 'words',
      action: 'log',
      words: list(5000, (at) => `é${at.toString(36)}`),
    })),
  }),
  '32 long patterns': () => ({ guardrails: patterns('(a|b|cd){1,200}') }),
  '32 patterns of Unicode classes': () => ({ guardrails: patterns('[\\x{100}-\\x{10FFFF}]\\pL'.repeat(5)) }),
};

const result = (fields) => JSON.stringify({ jsonrpc: '2.0', id: 1, result: fields });
const task = (more) => ({
  kind: 'task',
  id: randomUUID(),
  contextId: randomUUID(),
  status: { state: 'completed' },
  ...more,
});
const events = (documents) => documents.map((each) => `data: ${each}\n\n`).join('');
const SSE = 'text/event-stream';

/** What an agent answers with: a body, and its type and status unless those are the usual ones. */
export const REPLIES = {
  '31 MB of text': () => [result(task({ artifacts: [{ parts: PARTS['31 MB of text outside ASCII']() }] }))],
  '990,000 objects': () => [result(task({ metadata: { all: list(990_000, () => ({})) } }))],
  '300,000 task ids': () => [result(task({ history: list(300_000, () => ({ taskId: randomUUID() })) }))],
  '100,000 events of new tasks': () => [events(list(100_000, () => result({ id: randomUUID() }))), SSE],
  '4 million empty events': () => ['data:\n\n'.repeat(4e6), SSE],
  'an error of 340,000 objects': () => [
    JSON.stringify({ jsonrpc: '2.0', error: { code: 1, data: list(340_000, () => ({})) } }),
    undefined,
    500,
  ],
};
export const LISTING = () => [result({ tasks: list(300_000, (n) => ({ id: `t${n}` })) })];

const choice = (fields) => JSON.stringify({ choices: [{ ...fields, finish_reason: fields.message && 'stop' }] });
export const completion = (message) => [choice({ message })];

export const askForTool = (message) =>
  completion({ tool_calls: [{ function: { name: 'agent-0', arguments: JSON.stringify({ message }) } }] });

export const MODEL_REPLIES = {
  '31 MB in one piece': () => completion({ content: filled('naïve 天気 ') }),
  '31 MB in one event': () => [events([choice({ delta: { content: filled('naïve 天気 ') } }), '[DONE]']), SSE],
  'a tool call of 31 MB': () => askForTool(filled('naïve 天気 ')),
  'a tool call of 900 KB': () => askForTool(filled('naïve 天気 ', 9e5)),
  '500,000 events': () => [events([...list(500_000, () => choice({ delta: { content: 'word ' } })), '[DONE]']), SSE],
  '990,000 objects': () => completion({ content: list(990_000, () => ({})) }),
};
