import { Buffer } from 'node:buffer';
import type { JsonObject } from '../json/object.js';
import type { Message, Part } from './model.js';
import { field, isFromUser, isOptionalObject, Problem, readPart } from './read-part.js';

const isOptionalTexts = (value: unknown): value is string[] | undefined =>
  value === undefined || (Array.isArray(value) && value.every((item) => typeof item === 'string'));

/** Protobuf allows the URL-safe alphabet and no padding, and tools break lines. Node's decoder would skip anything. */
function canonicalBase64(text: string): string | undefined {
  const canonical = Buffer.from(text, 'base64').toString('base64');
  if (canonical === text) return text;
  const digits = text.replace(/\s+/g, '').replace(/==?$/, '');
  return /[^\w+/-]/.test(digits) || digits.length % 4 === 1 ? undefined : canonical;
}

function checkedPart(value: unknown): Part | Problem {
  const part = readPart(value);
  if (part instanceof Problem || part.kind !== 'file') return part;
  const bytes = canonicalBase64(part.bytes);
  return bytes === undefined ? new Problem("'s bytes must be in base64") : { ...part, bytes };
}

export function readParts(value: unknown): Part[] | Problem {
  if (!Array.isArray(value)) return new Problem(' must be a list');
  const parts: Part[] = [];
  for (const item of value) {
    const part = checkedPart(item);
    if (part instanceof Problem) return part.within(`[${parts.length}]`);
    parts.push(part);
  }
  return parts;
}

/** A caller's message, of which nothing is dropped unsaid. */
export function readUserMessage(value: JsonObject): Message | Problem {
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
  const parts = readParts(value.parts);
  if (parts instanceof Problem) return parts.within('.parts');
  if (parts.length === 0) return new Problem('.parts must hold at least one part');
  return { messageId, role: 'user', parts, metadata, extensions, referenceTaskIds };
}
