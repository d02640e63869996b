import { randomBytes, randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rpc, sendMessage } from '../support/a2a.js';
import { getTask, resultOf, SSE, useCallBed } from '../support/call-bed.js';
import * as spellings from '../support/json-spellings.js';
import { postChunks, trickle } from '../support/wire.js';

const { choices, cuts, cutUp, decoy, REQUESTS_NAMING_TASK, RESULTS_NAMING_TASK, seeded, spell } = spellings;
const bed = useCallBed();

const post = (who, chunks) => postChunks(bed.agent.a2aUrl, who.token, chunks);
const answerIn = (chunks, headers) => {
  bed.upstream.onCall = (_, response) => trickle(response.writeHead(200, headers), chunks);
};

/** A reply as plain JSON, or as an event with any line ending and its data on any number of lines. */
const form = fc.constantFrom(undefined, '\n', '\r', '\r\n');
function replyIn(lineEnd, result, picks) {
  const json = spell(resultOf(result), picks);
  if (lineEnd === undefined) return { text: json, headers: { 'content-type': 'application/json' } };
  const lines = [': comment', 'id: 1', ...json.split('\r\n').map((line) => `data: ${line}`), '', ''];
  return { text: lines.join(lineEnd), headers: SSE };
}

test('bytes pass unchanged both ways, however they are written and chunked', async () => {
  const data = fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 });
  await fc.assert(
    fc.asyncProperty(data, form, choices(), cuts(1), cuts(1), async (value, lineEnd, picks, up, down) => {
      const request = spell(sendMessage('1.0', { parts: [{ data: value }] }), picks);
      const { text, headers } = replyIn(lineEnd, { id: randomUUID(), metadata: value }, picks);
      const sent = lineEnd ? text.repeat(3) : text;
      answerIn(cutUp(sent, down), headers);
      const { bytes, isComplete } = await post(bed.alice, cutUp(request, up));
      expect(bed.upstream.calls.at(-1).bytes.toString()).toBe(request);
      expect({ text: bytes.toString(), isComplete }).toEqual({ text: sent, isComplete: true });
    }),
    seeded(100),
  );
});

test('a reply that is not JSON, or stops in the middle of an event, passes as it is', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ size: 'medium' }), fc.boolean(), cuts(1), async (noise, isStream, places) => {
      const sent = Buffer.concat([Buffer.from('data: '), noise]);
      answerIn(cutUp(sent, places), isStream ? SSE : {});
      expect(await post(bed.alice, [JSON.stringify(sendMessage())])).toMatchObject({ bytes: sent, isComplete: true });
    }),
    seeded(40),
  );
});

test.each([
  ['plain', (json) => json, {}],
  ['as events', (json) => `data: ${json}\r\n\r\n`.repeat(2), SSE],
])('megabytes pass unchanged both ways, %s', async (_, frame, headers) => {
  const parts = [{ raw: randomBytes(3_000_000).toString('base64') }];
  const request = Buffer.from(JSON.stringify(sendMessage('1.0', { parts })));
  const sent = Buffer.from(frame(JSON.stringify(resultOf({ artifacts: [{ parts }], id: randomUUID() }))));
  answerIn([sent], headers);
  const { bytes } = await post(bed.alice, [request]);
  expect(bed.upstream.calls[0].bytes.equals(request)).toBe(true);
  expect(bytes.equals(sent)).toBe(true);
});

test("no way of writing a request hides another's task, and no data is taken for one", async () => {
  const [{ id: alices }, { id: bobs }] = [await bed.giveTask(bed.alice), await bed.giveTask(bed.bob)];
  bed.answerWith({});
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...REQUESTS_NAMING_TASK), choices(), cuts(1), async (request, picks, places) => {
      const naming = (id) => spell(rpc(request.method, { ...request.params(id), metadata: decoy(alices) }), picks);
      bed.upstream.calls.length = 0;
      expect((await post(bed.bob, cutUp(naming(alices), places))).body.error.code).toBe(-32001);
      expect((await post(bed.bob, cutUp(naming(bobs), places))).body).toEqual(resultOf({}));
      expect(bed.upstream.calls).toHaveLength(1);
    }),
    seeded(100),
  );
});

test("no way of writing a reply hides another's task, and no data is taken for one", async () => {
  const [{ id: alices }, { id: bobs }] = [await bed.giveTask(bed.alice), await bed.giveTask(bed.bob)];
  const shapes = fc.constantFrom(...RESULTS_NAMING_TASK);
  await fc.assert(
    fc.asyncProperty(shapes, form, choices(), cuts(1), async (shape, lineEnd, picks, places) => {
      const replyNaming = async (id) => {
        const result = { ...shape(id), metadata: decoy(alices), artifacts: [decoy(alices)] };
        const { text, headers } = replyIn(lineEnd, result, picks);
        answerIn(cutUp(text, places), headers);
        const { bytes } = await post(bed.bob, [JSON.stringify(sendMessage())]);
        return { sent: text, got: bytes.toString() };
      };
      const [own, others] = [await replyNaming(bobs), await replyNaming(alices)];
      expect(own.got).toBe(own.sent);
      expect(others.got).toContain('REPLY_NAMES_OTHERS_TASK');
      expect(others.got.match(/^data:/gm) ?? []).toHaveLength(others.got.includes('event: error') ? 1 : 0);
    }),
    seeded(100),
  );
});

test("a new task becomes its caller's, however the reply that gives it is written", async () => {
  const shapes = fc.constantFrom(
    (id) => ({ id }),
    (id) => ({ task: { id } }),
    (taskId) => ({ statusUpdate: { taskId } }),
  );
  await fc.assert(
    fc.asyncProperty(shapes, form, choices(), cuts(1), async (shape, lineEnd, picks, places) => {
      const [id, inData] = [`é😀"${randomUUID()}`, randomUUID()];
      const { text, headers } = replyIn(lineEnd, { ...shape(id), metadata: decoy(inData) }, picks);
      answerIn(cutUp(text, places), headers);
      await post(bed.alice, [JSON.stringify(sendMessage())]);
      bed.answerWith({});
      expect((await bed.call(bed.alice, getTask(id))).body).toEqual(resultOf({}));
      expect((await bed.call(bed.alice, getTask(inData))).body.error.code).toBe(-32001);
    }),
    seeded(50),
  );
});
