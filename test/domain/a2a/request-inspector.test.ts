import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RequestInspector } from '../../../src/domain/a2a/request-inspector.js';
import { rpc } from '../../support/a2a.js';
import * as spellings from '../../support/json-spellings.js';

const { choices, cuts, cutUp, decoy, JSON_LIMITS, KEY_SPELLINGS, REQUESTS_NAMING_TASK, seeded, spell } = spellings;

function inspect(body, places = []) {
  const inspector = new RequestInspector(JSON_LIMITS);
  const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
  for (const chunk of cutUp(isRaw ? body : JSON.stringify(body), places)) inspector.write(chunk);
  const { left, right } = inspector.end();
  return { refusal: left?.type, rpcId: inspector.id, ...right };
}

const anyId = fc.string({ unit: 'binary', minLength: 1, maxLength: 40 });

test('a task is found at each protocol position and nowhere else, whatever the order, spelling and chunking', () => {
  fc.assert(
    fc.property(fc.constantFrom(...REQUESTS_NAMING_TASK), anyId, choices(), cuts(), (request, id, picks, places) => {
      const body = { ...rpc(request.method, { ...request.params(id), metadata: decoy('x') }), more: decoy('x') };
      const found = inspect(spell(body, picks), places);
      expect(found).toMatchObject({ methodName: request.method, taskIds: [id], contextIds: [] });
    }),
    seeded(1000),
  );
});

test("a message's context is found, and what its parts and metadata hold is not", () => {
  fc.assert(
    fc.property(anyId, choices(), cuts(), (contextId, picks, places) => {
      const parts = [{ data: decoy('x'), metadata: decoy('x') }, { data: [decoy('x')] }];
      const body = rpc('SendMessage', { message: { contextId, parts, metadata: decoy('x') } });
      expect(inspect(spell(body, picks), places)).toMatchObject({ taskIds: [], contextIds: [contextId] });
    }),
    seeded(200),
  );
});

const TEMPLATES = [
  ['method', '{"params":{},@}'],
  ['params', '{"method":"SendMessage",@}'],
  ...['message', 'configuration', 'id', 'taskId', 'pageToken'].map((key) => [key, '{"method":"m","params":{@}}']),
  ...['taskId', 'contextId', 'referenceTaskIds', 'parts'].map((key) => [
    key,
    '{"method":"m","params":{"message":{@}}}',
  ]),
  ['text', '{"method":"m","params":{"message":{"parts":[{},{@}]}}}'],
  ['pushNotificationConfig', '{"method":"m","params":{"configuration":{@}}}'],
];

test.each(TEMPLATES)('%s given twice, in any two spellings, is refused in %s', (key, template) => {
  const value = key === 'method' ? '"m"' : 'null';
  expect(inspect(template.replace('@', `"${key}":${value}`)).refusal).toBeUndefined();
  for (const respell of KEY_SPELLINGS) {
    expect(inspect(template.replace('@', `"${key}":${value},"${respell(key)}":null`)).refusal).toBe('InvalidRequest');
  }
});

test("repeated keys in data parts and metadata are the caller's own business", () => {
  const twice = '{"taskId":"a","taskId":"b","task_id":"c"}';
  const body = `{"method":"SendMessage","params":{"metadata":${twice},"message":{"parts":[{"data":${twice}}]}}}`;
  expect(inspect(body)).toMatchObject({ refusal: undefined, taskIds: [] });
});

test.each([
  ['a batch', [rpc('tasks/get', { id: 't' })], 'InvalidRequest'],
  ['a bare value', '"tasks/get"', 'InvalidRequest'],
  ['no method', { id: 1 }, 'InvalidRequest'],
  ['a method that is a list', rpc(['tasks/get'], { id: 't' }), 'InvalidRequest'],
  ['an id that is an object', rpc('SendMessage', {}, {}), 'InvalidRequest'],
  ['positional params', rpc('tasks/get', ['t']), 'InvalidParams'],
  ['a get without a task', rpc('tasks/get', { name: 'tasks/t' }), 'InvalidParams'],
  ['a get of the empty id', rpc('GetTask', { id: '' }), 'InvalidParams'],
  ['a push method without a task', rpc('GetTaskPushNotificationConfig', { id: 'hook' }), 'InvalidParams'],
  ['a task id that is a number', rpc('tasks/cancel', { id: 7 }), 'InvalidParams'],
  ['a task id that is a list', rpc('SendMessage', { message: { taskId: ['t'] } }), 'InvalidParams'],
  ['references that are no list', rpc('SendMessage', { message: { referenceTaskIds: 't' } }), 'InvalidParams'],
  ['a reference that is a list', rpc('SendMessage', { message: { referenceTaskIds: [['t']] } }), 'InvalidParams'],
  ['a message written as a string', rpc('SendMessage', { message: '{"taskId":"t"}' }), 'InvalidParams'],
  ['a key padded past any length', `{"method":"m","params":{"task${'_'.repeat(9000)}id":"t"}}`, 'InvalidRequest'],
  ['an empty body', '', 'NotJson'],
  ['a second document', '{"method":"m"}{"method":"n"}', 'NotJson'],
  ['UTF-16', Buffer.from('{"method":"m"}', 'utf16le'), 'NotJson'],
  ['Latin-1', Buffer.from('{"method":"é"}', 'latin1'), 'NotJson'],
  ['part of a byte-order mark', Buffer.from('\xef\xbb{"method":"m"}', 'latin1'), 'NotJson'],
])('%s is refused', (_, body, refusal) => {
  expect(inspect(body).refusal).toBe(refusal);
  expect(inspect(body, [0]).refusal).toBe(refusal);
});

test('a byte-order mark is read past, and null or empty ids name nothing', () => {
  const body = rpc('SendMessage', { message: { taskId: '', contextId: null, referenceTaskIds: null } });
  expect(inspect(`\ufeff${JSON.stringify(body)}`)).toMatchObject({ refusal: undefined, taskIds: [], contextIds: [] });
});

test('an id is measured in bytes of UTF-8, however it is escaped', () => {
  const getting = (written) => inspect(`{"method":"tasks/get","params":{"id":"${written}"}}`).refusal;
  expect([getting('é'.repeat(128)), getting('\\u0061'.repeat(256))]).toEqual([undefined, undefined]);
  expect([getting(`${'é'.repeat(128)}a`), getting('a'.repeat(20_000))]).toEqual(['TooLarge', 'TooLarge']);
});

test('a request may name a thousand tasks, and no more', () => {
  const naming = (count) => inspect(rpc('SendMessage', { message: { referenceTaskIds: Array(count).fill('t') } }));
  expect(naming(1000).taskIds).toHaveLength(1000);
  expect(naming(1001).refusal).toBe('TooLarge');
});

test.each(['12345678901234567890', '-1.5e3', '"a\\"b"', 'null'])('the id %s is kept for our own reply', (id) => {
  expect(inspect(`{"method":"m","id":${id}}`).rpcId).toBe(id);
});
