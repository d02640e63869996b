import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Completion } from '../../src/adapters/runtimes/openai-completion.js';
import { parseCard, withQueriesMasked } from '../../src/domain/a2a/card.js';
import { parseMessage } from '../../src/domain/a2a/message-parser.js';
import { textOf } from '../../src/domain/a2a/model.js';
import { readResult } from '../../src/domain/a2a/read-result.js';
import { ReplyIds } from '../../src/domain/a2a/reply-ids.js';
import { TASK_REPLY } from '../../src/domain/a2a/reply-positions.js';
import { RequestInspector } from '../../src/domain/a2a/request-inspector.js';
import { servedCard } from '../../src/domain/a2a/served-card.js';
import { TaskListScanner } from '../../src/domain/a2a/task-list-scanner.js';
import { WRITERS } from '../../src/domain/a2a/write-wire.js';
import { readRequest } from '../../src/domain/conversation/request.js';
import { JsonScanner } from '../../src/domain/json/scanner.js';
import { stringify } from '../../src/domain/json/write.js';
import { rpc } from '../support/a2a.js';
import { atOnce } from '../support/at-once.js';
import { cuts, cutUp, JSON_LIMITS, seeded } from '../support/json-spellings.js';
import { asJson, damaged, parsed, scratched } from './damage.js';
import { CARD, COMPLETIONS, REQUESTS, RESULTS, TASK } from './samples.js';

const texts = (...samples) => fc.oneof(asJson(damaged(...samples)), scratched(asJson(fc.constantFrom(...samples))));
const replies = (...results) => texts(...results.map((result) => ({ jsonrpc: '2.0', id: 1, result })));
const isId = (id) => typeof id === 'string' && id !== '' && id.length <= JSON_LIMITS.maxIdBytes;

/** `check` says whether its input got past the first refusal, which a good share must, or the run shows nothing. */
function fuzz(runs, input, check) {
  const options = seeded(runs);
  let accepted = 0;
  fc.assert(
    fc.property(input, cuts(1), (...given) => void (check(...given) && accepted++)),
    options,
  );
  expect(accepted).toBeGreaterThan(options.numRuns / 10);
}

function inspect(chunks) {
  const inspector = new RequestInspector(JSON_LIMITS);
  for (const chunk of chunks) inspector.write(chunk);
  return inspector.end();
}

test('a damaged card is refused, or is served in both versions without its host and shown without its query', () =>
  fuzz(1000, texts(CARD), (text) => {
    const { right: card } = parseCard(text, { ...JSON_LIMITS, maxCardBytes: 2 ** 20 });
    if (!card) return false;
    const presentation = {
      url: 'https://gateway.test/',
      hidden: [],
      name: 'n',
      description: '',
      interfaces: card.endpoints,
    };
    const served = ['0.3', '1.0'].map((version) => JSON.stringify(servedCard(card.published, presentation, version)));
    for (const { url } of card.endpoints) {
      if (url.host === 'agent.example') expect(served.join()).not.toContain(url.host);
    }
    expect(JSON.stringify(withQueriesMasked(card))).not.toContain('https://agent.example/rpc?key=hidden');
    return true;
  }));

test('a damaged request is judged alike however it is cut, and none passes with a task that was not seen', () =>
  fuzz(2000, texts(...REQUESTS, rpc('tasks/get', { id: 'task' })), (text, places) => {
    const { right: inspected } = inspect(cutUp(text, places));
    expect(inspected).toEqual(inspect([Buffer.from(text)]).right);
    if (!inspected) return false;
    const { method, params } = parsed(text);
    const { taskId, referenceTaskIds } = params?.message ?? {};
    const named = [method === 'tasks/get' && params?.id, taskId, ...(referenceTaskIds ?? [])];
    expect(inspected.taskIds).toEqual(expect.arrayContaining(named.filter(isId)));
    return true;
  }));

test('a damaged message is refused, or comes back from the store as it went in and can be written in both versions', () =>
  fuzz(2000, texts(...REQUESTS), (text) => {
    const bytes = Buffer.from(text);
    const { right: inspected } = inspect([bytes]);
    const body = inspected && atOnce(parseMessage(bytes, 'request', JSON_LIMITS)).right;
    const message = inspected && atOnce(readRequest(inspected, body, JSON_LIMITS)).right?.message;
    if (!message) return false;
    const stored = atOnce(parseMessage(Buffer.from(stringify(message)), 'message', JSON_LIMITS)).right;
    for (const wire of Object.values(WRITERS)) {
      const [before, after] = [message, stored].map((each) => JSON.parse(stringify(wire.message(each, {}))));
      expect(after).toEqual(before);
      expect(after.parts).toHaveLength(parsed(text).params.message.parts.length);
    }
    return true;
  }));

test('in a damaged reply, however it is cut, each task that a client would read is found', () =>
  fuzz(2000, replies(...RESULTS), (text, places) => {
    const ids = new ReplyIds(JSON_LIMITS, true);
    const scanner = new JsonScanner(TASK_REPLY, ids, JSON_LIMITS);
    for (const chunk of cutUp(text, places)) scanner.write(chunk);
    scanner.end();
    const { result } = parsed(text) ?? {};
    const read = [result?.id, result?.taskId, result?.task?.id, result?.status?.message?.taskId].filter(isId);
    expect(ids.take()?.map(({ id }) => id) ?? []).toEqual(expect.arrayContaining(read));
    return read.length > 0;
  }));

test('a damaged listing is refused, or is cut into tasks that are each JSON and have the id that was checked', () =>
  fuzz(2000, replies({ tasks: [TASK, { ...TASK, id: 'second' }], nextPageToken: 'next' }), (text, places) => {
    const scanner = new TaskListScanner(JSON_LIMITS, 2 ** 20);
    const tasks = cutUp(text, places).flatMap((chunk) => scanner.write(chunk));
    scanner.end();
    if (!scanner.isSound) return false;
    for (const { id, bytes } of tasks) expect(String(JSON.parse(String(Buffer.concat(bytes))).id)).toBe(id);
    return tasks.length > 0;
  }));

test("whatever a tool's result holds, it is read into parts that can be put in words", () =>
  fuzz(1000, damaged(...RESULTS), (result) => {
    if (typeof result !== 'object' || result === null || Array.isArray(result)) return false;
    const { artifacts, message } = readResult(result);
    const holders = [message, ...artifacts].filter(Boolean);
    for (const { parts } of holders) expect(textOf(parts)).toBeTypeOf('string');
    return holders.length > 0;
  }));

test('whatever a model answers, only text is said, and each tool call is made of text', () =>
  fuzz(1000, fc.array(damaged(...COMPLETIONS), { minLength: 1, maxLength: 3 }), (documents) => {
    const said = [];
    const completion = new Completion({ say: (piece) => said.push(piece) }, '');
    for (const document of documents) completion.hear(document, documents.length === 1);
    const fields = completion.calls.flatMap(({ id, name, arguments: given }) => [id, name, given]);
    for (const text of [...said, ...fields]) expect(text).toBeTypeOf('string');
    return said.length > 0;
  }));
