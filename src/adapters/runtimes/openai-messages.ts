import { Buffer } from 'node:buffer';
import type { ToolOffer, ToolResult } from '../../application/ports/agent-runtime.js';
import { inWords, textPart, type Message, type Part } from '../../domain/a2a/model.js';

/** A tool's result beyond this would crowd the conversation out of most models. */
const MAX_RESULT_LENGTH = 100_000;

const TEXTUAL = /^(text\/|application\/([\w.-]+\+)?(json|xml|yaml|x-yaml)\b)/i;

function wordsOf(part: Part): string {
  if (part.kind !== 'file' || !TEXTUAL.test(part.mediaType ?? '')) return inWords(part);
  return `[file: ${part.filename ?? part.mediaType ?? ''}]\n${new TextDecoder().decode(Buffer.from(part.bytes, 'base64'))}`;
}

/** A link stays text: a model server that fetched it would do so from inside its own network, past the guard. */
function contentOf(part: Part) {
  const [type] = /^(image\/(png|jpeg|gif|webp)|application\/pdf)\b/.exec(part.mediaType?.toLowerCase() ?? '') ?? [];
  if (part.kind !== 'file' || type === undefined) return { type: 'text', text: wordsOf(part) };
  const url = `data:${type};base64,${part.bytes}`;
  if (type !== 'application/pdf') return { type: 'image_url', image_url: { url } };
  return { type: 'file', file: { filename: part.filename ?? 'document.pdf', file_data: url } };
}

/** Text alone goes as a string, which every server takes. */
function chatMessage(role: Message['role'], parts: readonly Part[]) {
  const content = role === 'user' ? parts.map(contentOf) : parts.map((part) => ({ text: wordsOf(part) }));
  const isText = content.every(({ text }) => text !== undefined);
  return {
    role: role === 'user' ? role : 'assistant',
    content: isText ? content.map(({ text }) => text).join('\n') : content,
  };
}

/**
 * A message whose turn failed is joined to the next, since many models insist that the two sides take turns. It goes
 * in words alone, since its image may be what the model failed on.
 */
export function chatOf(instructions: string, messages: readonly Message[]): object[] {
  const runs: { role: Message['role']; parts: readonly Part[] }[] = [];
  for (const { role, parts } of messages) {
    const last = runs.at(-1);
    if (last?.role === role) last.parts = [...last.parts.map((part) => textPart(wordsOf(part))), ...parts];
    else runs.push({ role, parts });
  }
  const system = instructions === '' ? [] : [{ role: 'system', content: instructions }];
  return [...system, ...runs.map(({ role, parts }) => chatMessage(role, parts))];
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

export function resultText({ outcome, parts }: ToolResult): string {
  const text = parts.map(wordsOf).join('\n');
  const cut = text.length > MAX_RESULT_LENGTH ? `\n[cut off after ${MAX_RESULT_LENGTH} characters]` : '';
  return PREFACES[outcome] + text.slice(0, MAX_RESULT_LENGTH) + cut;
}
