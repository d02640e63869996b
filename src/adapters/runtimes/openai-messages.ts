import { Buffer } from 'node:buffer';
import type { ToolOffer, ToolResult } from '../../application/ports/agent-runtime.js';
import { inWords, textPart, type Message, type Part } from '../../domain/a2a/model.js';
import { piecesOf } from '../../domain/json/write.js';
import { mapEach, slicesOfText, type Sliced } from '../../domain/sliced.js';

/** A tool's result beyond this would crowd the conversation out of most models. */
const MAX_RESULT_LENGTH = 100_000;

const PARTS_AT_ONCE = 1000;
const TEXTUAL = /^(text\/|application\/([\w.-]+\+)?(json|xml|yaml|x-yaml)\b)/i;

/** Unlike `join`, this copies nothing yet. */
const strung = (pieces: readonly string[]): string => pieces.reduce((text, piece) => text + piece, '');

function* textOfFile(base64: string): Sliced<string> {
  const decoder = new TextDecoder();
  const decode = (slice: string) => decoder.decode(Buffer.from(slice, 'base64'), { stream: true });
  return strung(yield* mapEach(slicesOfText(base64), decode)) + decoder.decode();
}

function* wordsOf(part: Part): Sliced<string> {
  if (part.kind === 'data') return strung(yield* mapEach(piecesOf(part.data), (piece) => piece));
  if (part.kind !== 'file' || !TEXTUAL.test(part.mediaType ?? '')) return inWords(part);
  return `[file: ${part.filename ?? part.mediaType ?? ''}]\n${yield* textOfFile(part.bytes)}`;
}

function* linesOf(parts: readonly Part[]): Sliced<string> {
  let text = '';
  for (const [index, part] of parts.entries()) {
    if (index % PARTS_AT_ONCE === PARTS_AT_ONCE - 1) yield;
    text += (index === 0 ? '' : '\n') + (yield* wordsOf(part));
  }
  return text;
}

/** A link stays text: a model server that fetched it would do so from inside its own network, past the guard. */
function attachmentOf(part: Part): object | undefined {
  const [type] = /^(image\/(png|jpeg|gif|webp)|application\/pdf)\b/i.exec(part.mediaType ?? '') ?? [];
  if (part.kind !== 'file' || type === undefined) return undefined;
  const url = `data:${type.toLowerCase()};base64,${part.bytes}`;
  if (/^image/i.test(type)) return { type: 'image_url', image_url: { url } };
  return { type: 'file', file: { filename: part.filename ?? 'document.pdf', file_data: url } };
}

/** Text alone goes as a string, which every server takes. */
function* chatMessage(role: Message['role'], parts: readonly Part[]): Sliced<object> {
  if (role !== 'user') return { role: 'assistant', content: yield* linesOf(parts) };
  if (!parts.some(attachmentOf)) return { role, content: yield* linesOf(parts) };
  const content: object[] = [];
  for (const part of parts) content.push(attachmentOf(part) ?? { type: 'text', text: yield* wordsOf(part) });
  return { role, content };
}

/**
 * A message whose turn failed is joined to the next, since many models insist that the two sides take turns. It goes
 * in words alone, since its image may be what the model failed on.
 */
export function* chatOf(instructions: string, messages: readonly Message[]): Sliced<object[]> {
  const runs: { role: Message['role']; parts: readonly Part[] }[] = [];
  for (const { role, parts } of messages) {
    const last = runs.at(-1);
    if (last?.role === role) last.parts = [textPart(yield* linesOf(last.parts)), ...parts];
    else runs.push({ role, parts });
  }
  const chat: object[] = instructions === '' ? [] : [{ role: 'system', content: instructions }];
  for (const { role, parts } of runs) chat.push(yield* chatMessage(role, parts));
  return chat;
}

export const functionOf = ({ name, description }: ToolOffer) => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: {
      type: 'object',
      properties: { message: { type: 'string', description: 'What to say to this agent, in plain words' } },
      required: ['message'],
    },
  },
});

const PREFACES = {
  completed: '',
  'input-required': 'The agent is waiting for more input. Call it again to answer, asking the user first if need be.\n',
  failed: 'The call failed. ',
};

export function* resultText({ outcome, parts }: ToolResult): Sliced<string> {
  const text = yield* linesOf(parts);
  const cut = text.length > MAX_RESULT_LENGTH ? `\n[cut off after ${MAX_RESULT_LENGTH} characters]` : '';
  return PREFACES[outcome] + text.slice(0, MAX_RESULT_LENGTH) + cut;
}
