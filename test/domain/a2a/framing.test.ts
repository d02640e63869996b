import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventStream } from '../../../src/domain/a2a/framing.js';
import { cuts, cutUp, seeded } from '../../support/json-spellings.js';

/** The documents in a stream, and after each chunk how much of the stream may be passed on. */
function frame(chunks) {
  const [documents, steps] = [[], []];
  let [current, received, released] = [[], 0, 0];
  const stream = new EventStream({
    write: (bytes) => current.push(bytes),
    end() {
      documents.push(Buffer.concat(current).toString());
      current = [];
    },
  });
  for (const chunk of chunks) {
    const boundary = stream.write(chunk);
    if (boundary > 0) released = received + boundary;
    received += chunk.length;
    steps.push({ received, released });
  }
  return { documents, steps };
}

const dataLine = fc.string({ unit: fc.constantFrom(...'adt: {}"é😀') }).map((text) => `data:${text}`);
const otherLine = fc.constantFrom(': data: ping', 'event: data', 'id: 7', 'retry: 10', 'database: x', 'dat');
const events = fc.array(fc.array(fc.oneof(dataLine, otherLine), { maxLength: 4 }), { maxLength: 5 });
const lineEnd = fc.constantFrom('\n', '\r', '\r\n');

const dataOf = (lines) => lines.filter((line) => line.startsWith('data:')).map((line) => line.slice('data:'.length));
const written = (lines, end) => [...lines, ''].map((line) => line + end).join('');

test("each event's data is one document, with LF, CR or CRLF and however the stream is chunked", () => {
  fc.assert(
    fc.property(events, lineEnd, cuts(), (all, end, places) => {
      const { documents } = frame(cutUp(all.map((lines) => written(lines, end)).join(''), places));
      expect(documents).toEqual(all.map(dataOf).flatMap((data) => (data.length > 0 ? data.join('\n') : [])));
    }),
    seeded(1000),
  );
});

test('an event is released as soon as it is complete, and none of its data before that', () => {
  fc.assert(
    fc.property(events, lineEnd, cuts(), (all, end, places) => {
      const texts = all.map((lines) => written(lines, end));
      const { steps } = frame(cutUp(texts.join(''), places));
      let start = 0;
      for (const [index, text] of texts.entries()) {
        const lines = all[index];
        const firstData = lines.findIndex((line) => line.startsWith('data:'));
        const preamble = lines.slice(0, firstData < 0 ? lines.length : firstData).map((line) => line + end);
        // The CR of a CRLF already ends the line.
        const completeAt = start + Buffer.byteLength(text) - (end.length - 1);
        for (const { received, released } of steps) {
          if (received >= completeAt) expect(released).toBeGreaterThanOrEqual(completeAt);
          else expect(released).toBeLessThanOrEqual(start + Buffer.byteLength(preamble.join('')));
        }
        start += Buffer.byteLength(text);
      }
    }),
    seeded(300),
  );
});

test('data that a client would read past a byte-order mark or indentation is read too', () => {
  expect(frame(cutUp('\ufeffdata:1\n\n  data:2\n\n', [])).documents).toEqual(['1', '2']);
});
