import { Buffer } from 'node:buffer';
import type { JsonObject } from '../json/object.js';
import { mapEach, slicesOfText, type Sliced } from '../sliced.js';
import type { Message, Part } from './model.js';
import { field, isFromUser, isOptionalObject, Problem, readPart } from './read-part.js';

const PARTS_AT_ONCE = 100;

const isOptionalTexts = (value: unknown): value is string[] | undefined =>
  value === undefined || (Array.isArray(value) && value.every((item) => typeof item === 'string'));

const recoded = (base64: string): string => Buffer.from(base64, 'base64').toString('base64');

/** Protobuf allows the URL-safe alphabet and no padding, and tools break lines. Node's decoder would skip anything. */
function* canonicalBase64(text: string): Sliced<string | undefined> {
  const areCanonical = yield* mapEach(slicesOfText(text), (slice) => recoded(slice) === slice);
  if (!areCanonical.includes(false) && !text.slice(0, -2).includes('=')) return text;
  const digits = (yield* mapEach(slicesOfText(text), (slice) => slice.replace(/\s+/g, '')))
    .join('')
    .replace(/==?$/, '');
  const slices = yield* mapEach(slicesOfText(digits), (slice) => (/[^\w+/-]/.test(slice) ? undefined : recoded(slice)));
  return slices.includes(undefined) || digits.length % 4 === 1 ? undefined : slices.join('');
}

function* checkedPart(value: unknown): Sliced<Part | Problem> {
  const part = readPart(value);
  if (part instanceof Problem || part.kind !== 'file') return part;
  const bytes = yield* canonicalBase64(part.bytes);
  return bytes === undefined ? new Problem("'s bytes must be in base64") : { ...part, bytes };
}

export function* readParts(value: unknown): Sliced<Part[] | Problem> {
  if (!Array.isArray(value)) return new Problem(' must be a list');
  const parts: Part[] = [];
  for (const item of value) {
    const part = yield* checkedPart(item);
    if (part instanceof Problem) return part.within(`[${parts.length}]`);
    if (parts.push(part) % PARTS_AT_ONCE === 0) yield;
  }
  return parts;
}

/** A caller's message, of which nothing is dropped unsaid. */
export function* readUserMessage(value: JsonObject): Sliced<Message | Problem> {
  const [messageId, metadata] = [field(value, 'messageId', 'message_id'), field(value, 'metadata')];
  const [extensions, referenceTaskIds] = [
    field(value, 'extensions'),
    field(value, 'referenceTaskIds', 'reference_task_ids'),
  ];
  if (typeof messageId !== 'string' || messageId === '') return new Problem('.messageId must be given, as a string');
  if (!isFromUser(value.role)) return new Problem('.role must be user, or ROLE_USER in A2A 1.0');
  if (!isOptionalObject(metadata)) return new Problem('.metadata must be an object');
  if (!isOptionalTexts(extensions)) return new Problem('.extensions must be a list of strings');
  if (!isOptionalTexts(referenceTaskIds)) return new Problem('.referenceTaskIds must be a list of strings');
  const parts = yield* readParts(value.parts);
  if (parts instanceof Problem) return parts.within('.parts');
  if (parts.length === 0) return new Problem('.parts must hold at least one part');
  return { messageId, role: 'user', parts, metadata, extensions, referenceTaskIds };
}
