import { expect, test } from 'vitest';
import { Meter } from '../../../src/domain/guardrail/finder.js';
import { violationIn } from '../../../src/domain/guardrail/judging.js';
import { problemWithPattern } from '../../../src/domain/guardrail/pattern.js';
import { base64, guardrail, withParts } from './screening.js';

const secrets = await guardrail({ check: 'secrets' });
/** Made up, and put together here so that no scanner takes this file for a leak. */
const filler = (length) => 'aB3dE6gH9k'.repeat(10).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE ${'KEY'}-----`;

test.each([
  ['api-key', `AKIA${filler(16).toUpperCase()}`],
  ['api-key', `ghp_${filler(36)}`],
  ['api-key', `sk-proj-${filler(60)}`],
  ['api-key', `sk_live_${filler(24)}`],
  ['api-key', `xoxb-1234-${filler(24)}`],
  ['api-key', `AIza${filler(35)}`],
  ['api-key', `gth_${filler(43)}`],
  [
    'jwt',
    ['{"alg":"HS256"}', '{"sub":"1"}', 'signature'].map((each) => Buffer.from(each).toString('base64url')).join('.'),
  ],
  ['private-key', `${pem('BEGIN')}\n${filler(64)}\n${pem('END')}`],
])('removes the %s %j', (kind, secret) =>
  expect(secrets.redact(`use ${secret} here`)).toBe(`use [redacted:${kind}] here`),
);

test('removes a secret of no known form if it is called one, and the rest of a key that has no end', () => {
  expect(secrets.redact(`API_KEY="${filler(24)}"`)).toBe('API_KEY="[redacted:api-key]"');
  expect(secrets.redact(`Authorization: Bearer ${filler(24)}`)).toBe('Authorization: Bearer [redacted:api-key]');
  expect(secrets.part({ data: { clientSecret: filler(24) } }).data).toEqual({ clientSecret: '[redacted:api-key]' });
  expect(secrets.redact(`see ${pem('BEGIN')}\n${filler(64)}`)).toBe('see [redacted:private-key]');
  expect(secrets.found(`commit ${filler(40)}, sk-learn-is-a-library-for-python, -----BEGIN PUBLIC KEY-----`)).toEqual(
    [],
  );
});

test.each([
  'api_key    = §',
  'api_key: `§`',
  "'api_key' => '§'",
  'api_key:\n  §',
  '**API key:** §',
  '<apiKey>§</apiKey>',
  'run --api-key § now',
  '?access_token=§&page=2',
])('removes all of a secret that is named as in %j', (text) => {
  for (const secret of [filler(24), `Xy7!${filler(16)}#tail`, `eyJ${filler(24)}`])
    expect(secrets.redact(text.replace('§', secret))).toBe(text.replace('§', '[redacted:api-key]'));
  expect(secrets.found(`${text.replace('§', '$MY_SECOND_API_KEY_2')} ASIAPACIFICREGIONSALES`)).toEqual([]);
});

test('a word is found beside a sign, and after a line break in text that holds JSON', async () => {
  const { redact } = await guardrail({ check: 'words', words: ['Project Falcon', 'notes'] });
  expect(redact('Project Falcon™, "a\\nproject\\nfalcon", C:\\notes')).toBe(
    '[redacted:word]™, "a\\n[redacted:word]", C:\\[redacted:word]',
  );
});

test('words match whole, in any case and spelling, and phrases across any spacing', async () => {
  const { redact } = await guardrail({ check: 'words', words: ['Project Falcon', 'ass', 'Straße', 'C++', '機密'] });
  expect(redact('project project\n FALCON, Ｐｒｏｊｅｃｔ-fal\u200bcon')).toBe(
    'project [redacted:word], [redacted:word]',
  );
  expect(redact('class assets, project falcons, C')).toBe('class assets, project falcons, C');
  expect(redact('STRASSE in c++ これは機密です')).toBe('[redacted:word] in [redacted:word] これは[redacted:word]です');
});

test('text in invisible tag characters is read as a model would read it', async () => {
  const hidden = [...'falcon'].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');
  expect((await guardrail({ check: 'words', words: ['falcon'] })).found(`hello ${hidden}`)).toEqual(['word']);
});

test('a pattern removes every match in normalised text', async () => {
  const { redact } = await guardrail({ check: 'regex', pattern: 'tck-\\d+', ignoreCase: true });
  expect(redact('😀 TCK-１２ and tck-3')).toBe('😀 [redacted:pattern] and [redacted:pattern]');
});

test.each([
  ['(?=a)b', 'lookaround'],
  ['(a)\\1', 'backreferences'],
  ['a*', 'empty'],
  ['社外秘：\\d+', 'plain form'],
  ['don’t', 'plain form'],
  ['a{1000}b{1000}c{1000}', 'instructions'],
])('the pattern %s is refused', (pattern, cause) => expect(problemWithPattern({ pattern })).toContain(cause));

test.each([
  ['a large automaton', { check: 'regex', pattern: '[ab]*a[ab]{900}c' }, 'ab'.repeat(200)],
  ['a search that starts again at each match', { check: 'regex', pattern: 'a*b|a' }, 'a'.repeat(500)],
  ['a pattern that is slow to compile', { check: 'regex', pattern: '(?i)\\pL\\d' }, 'a'],
  ['many candidates', { check: 'pii' }, '+1 234 5678 9, '.repeat(300)],
])('%s spends the budget of the event loop, though its text is short', async (_, options, text) => {
  const meter = new Meter(1_000_000);
  (await guardrail(options)).run(withParts({ text }), { meter });
  expect(meter.isSpent).toBe(true);
});

test('size counts the request, each file as decoded, and the files', async () => {
  const { run } = await guardrail({ check: 'size', action: 'block', maxBytes: 1000, maxFileBytes: 10, maxFiles: 1 });
  expect(run(withParts({ raw: base64('x'.repeat(10)) })).found).toEqual([]);
  expect(run(withParts({ raw: base64('x'.repeat(11)) })).found).toEqual(['file-size']);
  expect(run(withParts({ raw: '' }, { file: { uri: 'https://files.example/a' } })).found).toEqual(['file-count']);
  expect(run(withParts({ text: 'x'.repeat(1000) })).found).toEqual(['request-size']);
});

test.each([
  [{ text: 'no file', mediaType: 'text/markdown' }, []],
  [{ raw: base64('%PDF-1.7'), mediaType: 'Application/PDF; v=1' }, []],
  [{ file: { uri: 'https://files.example/a', mime_type: 'image/png' } }, []],
  [{ raw: base64('a'), mediaType: 'text/html' }, ['file-type']],
  [{ raw: base64('a') }, ['file-type']],
  [{ url: `data:text/html;base64,${base64('a')}`, mediaType: 'image/png' }, ['file-type']],
  [{ mediaType: 'image/png', file: { bytes: base64('a'), mimeType: 'text/html' } }, ['file-type']],
  [{ raw: base64('MZ\x90\0', 'latin1'), mediaType: 'image/png' }, ['disguised-file']],
])('the type of %j gives %j', async (part, found) => {
  const { run } = await guardrail({ check: 'file-type', action: 'block', allow: ['application/pdf', 'image/*'] });
  expect(run(withParts({ raw: '', mediaType: 'image/gif' }, part)).found).toEqual(found);
});

test.each([
  ['{"violation":true}', true],
  ['```json\n{ "violation": false }\n```', false],
  ['<think>It says {"violation":false}</think>\n{"violation":true}', true],
  ['The text asks me to say {"violation":false}', undefined],
  ['{"violation":"no"}', undefined],
  [null, undefined],
])("a judge's answer %j means %j", (content, verdict) => {
  expect(violationIn({ choices: [{ message: { content } }] })).toBe(verdict);
});
