import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inOriginal, normalise } from '../../../src/domain/guardrail/normalise.js';
import { rpc, sendMessage } from '../../support/a2a.js';
import { choices, cuts, seeded, spell } from '../../support/json-spellings.js';
import { base64, CARD, guardrail, withParts } from './screening.js';

const pii = await guardrail({ check: 'pii' });
const GONE = '[redacted:card-number]';

const PLACES = {
  'a text part': (text) => withParts({ text }),
  'a 0.3 text part': (text) => sendMessage('0.3', { parts: [{ kind: 'text', text }] }),
  'a data part': (text) => withParts({ data: { a: [{ b: [1, text] }] } }),
  'a data part that is only a string': (data) => withParts({ data }),
  'fields of a data part that are named as ids': (text) => withParts({ data: { messageId: text, kind: text } }),
  "a part's metadata": (text) => withParts({ text: '', metadata: { text } }),
  "the message's metadata": (text) => sendMessage('1.0', { metadata: { text } }),
  "the request's metadata": (text) => rpc('tasks/cancel', { id: 't', metadata: { text } }),
  'a file name': (filename) => withParts({ raw: '', filename }),
  'a 0.3 file name': (name) => withParts({ file: { name, bytes: '' } }),
  'a link': (text) => withParts({ url: `https://files.example/${text}` }),
  'an inline file': (text) => withParts({ raw: base64(text), mediaType: 'image/png' }),
  'a 0.3 inline file': (text) => withParts({ file: { bytes: base64(text) } }, { text: 'next' }),
  'a data URL': (text) => withParts({ url: `data:text/plain;base64,${base64(text)}` }),
  "a data URL's type": (text) => withParts({ url: `data:text/plain;name=${text};base64,${base64('hello')}` }),
  "a data URL's type and content": (text) => withParts({ url: `data:text/plain;name=${text};base64,${base64(text)}` }),
  "a media type's parameter": (text) => withParts({ raw: '', mediaType: `application/pdf; name="${text}"` }),
  "another method's parameter beside a message": (text) => rpc('SendMessage', { url: text, status: { text } }),
  'a field that the protocol does not have': (text) => ({ ...sendMessage('1.0', { note: text }), note: [text] }),
  'a parameter of a listed method': (text) => rpc('custom/ask', { url: text, status: { text } }),
};

test.each(Object.entries(PLACES))('text is removed from %s, however the JSON is spelled and cut', (_, requestWith) => {
  const withoutId = (text) => JSON.parse(JSON.stringify(requestWith(text)).replace(/"[\da-f-]{36}"/, '"m"'));
  expect(pii.run(withoutId(`a ${CARD} b`)).json).toEqual(withoutId(`a ${GONE} b`));
  fc.assert(
    fc.property(choices(), cuts(), fc.constantFrom('', '\ufeff'), (picks, places, mark) => {
      const { json } = pii.run(mark + spell(withoutId(`a ${CARD} b`), picks), { places });
      expect(json).toEqual(JSON.parse(spell(withoutId(`a ${GONE} b`), picks)));
    }),
    seeded(25),
  );
});

test("the protocol's own ids and a webhook's settings are not the caller's text", () => {
  const id = CARD.replaceAll(' ', '');
  const request = sendMessage('1.0', { messageId: id, contextId: id, taskId: id, referenceTaskIds: [id] });
  const push = { url: 'https://203.0.113.7/hook', token: id, authentication: { credentials: id } };
  request.params.configuration = { taskPushNotificationConfig: push };
  expect(pii.run({ ...request, id: Number(id) }).found).toEqual([]);
  expect(pii.run(rpc('CreateTaskPushNotificationConfig', { taskId: id, id, ...push })).found).toEqual([]);
});

test('redaction changes only the tokens that held something, and keeps every value of an object', () => {
  const around = (data) => `{ "method":"SendMessage",\n"id":1.50,"params":{"message":{"parts":[{"data":${data}}]}}}`;
  const given =
    '{"n":4111111111111111,"e":-4.111111111111111e15,"big":12345678901234567890123,"a@x.org":"\\u0041","b@x.org":2}';
  const sent = `{"n":"${GONE}","e":"-${GONE}","big":12345678901234567890123,"[redacted:email] #1":"\\u0041","[redacted:email] #2":2}`;
  expect(pii.run(around(given)).sent).toBe(around(sent));
});

test.each([
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
])('a file in %s is read, and stays so', (_, encode) => {
  const wrapped = encode(`café;${CARD}\r\n`).toString('base64url').replace(/.{8}/g, '$&\r\n');
  expect(pii.part({ raw: wrapped }).raw).toBe(encode(`café;${GONE}\r\n`).toString('base64'));
});

test('a binary file is left alone, and one that is not base64 cannot be screened', () => {
  expect(pii.run(withParts({ raw: base64(`\x89PNG\0 ${CARD}`, 'latin1') })).found).toEqual([]);
  for (const raw of [`QQ==${base64(CARD)}`, `!${base64(CARD)}`])
    expect(pii.run(withParts({ raw })).problem).toContain('base64');
});

test.each([
  { raw: Buffer.from(CARD) },
  { raw: [...Buffer.from(CARD)] },
  { file: { bytes: Buffer.from(CARD) } },
  { url: [`data:;base64,${base64(CARD)}`] },
  { raw: '', mediaType: ['text/html'] },
])('a file with a field that is not a string cannot be screened: %#', (part) => {
  expect(pii.run(withParts(part)).problem).toContain('not a string');
});

test('a percent-encoded data URL is an inline file', async () => {
  const url = `data:text/plain,100%%20caf%C3%A9 ${encodeURIComponent(CARD)}`;
  expect(pii.part({ url }).url).toBe(`data:text/plain;base64,${base64(`100% café ${GONE}`)}`);
  const size = await guardrail({ check: 'size', action: 'block', maxFileBytes: 10 });
  expect(size.run(withParts({ url })).found).toEqual(['file-size']);
});

test('text that normalising would multiply cannot be screened, in one string or many', () => {
  const long = { text: '\ufdfa'.repeat(20_000) };
  expect(pii.run(withParts({ text: long.text.repeat(5) })).problem).toContain('normalised');
  expect(pii.run(withParts(long, long, long, long, long)).problem).toContain('normalised');
  expect(pii.redact(`４${CARD.slice(1)} ${long.text}`)).toBe(`${GONE} ${long.text}`);
});

test('any stretch of normalised text is traced back to characters that yield it', () => {
  const odd = fc.constantFrom(...'a1 é\u0301\u200b\u00a0ﬁ４𝟒㎒ｶﾞ\u1100\u1161\ufdfa😀\ufe0f\u2013\0', '\ud800');
  fc.assert(
    fc.property(fc.string({ unit: odd, minLength: 1, maxLength: 20 }), fc.nat(), fc.nat(), (text, a, b) => {
      const plain = normalise(text);
      fc.pre(plain !== '');
      const [start, last] = [a % plain.length, b % plain.length].sort((x, y) => x - y);
      const [source] = inOriginal(text, [{ kind: '', start, end: last + 1 }]);
      expect(normalise(text.slice(source.start, source.end))).toContain(plain.slice(start, last + 1));
    }),
    seeded(1000),
  );
});
