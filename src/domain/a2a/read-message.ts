import { Buffer } from 'node:buffer';
import { isObject, type JsonObject } from '../json/parse.js';
import { isJsonObject } from '../json/verbatim.js';
import type { Message, Part } from './model.js';

// These read either version's form. In place of a value they give a problem, whose words follow the field's name.

export class Problem {
  constructor(readonly words: string) {}

  within(field: string): Problem {
    return new Problem(field + this.words);
  }
}

/** 1.0 follows protobuf's JSON, in which a field may go by its snake_case name, and null stands for absent. */
export const field = (of: JsonObject, name: string, snakeCase = name): unknown =>
  of[name] ?? of[snakeCase] ?? undefined;

const isOptionalText = (value: unknown): value is string | undefined =>
  value === undefined || typeof value === 'string';
const isOptionalObject = (value: unknown): value is object | undefined => value === undefined || isJsonObject(value);
const isOptionalTexts = (value: unknown): value is string[] | undefined =>
  value === undefined || (Array.isArray(value) && value.every((item) => typeof item === 'string'));

/** Protobuf allows the URL-safe alphabet and no padding, and tools break lines. Node's decoder would skip anything. */
function canonicalBase64(text: string): string | undefined {
  const canonical = Buffer.from(text, 'base64').toString('base64');
  if (canonical === text) return text;
  const digits = text.replace(/\s+/g, '').replace(/==?$/, '');
  return /[^\w+/-]/.test(digits) || digits.length % 4 === 1 ? undefined : canonical;
}

export function readPart(value: unknown): Part | Problem {
  if (!isObject(value)) return new Problem(' must be an object');
  const file = isObject(value.file) ? value.file : undefined;
  const [text, data, metadata] = [field(value, 'text'), field(value, 'data'), field(value, 'metadata')];
  const [raw, url] = file ? [field(file, 'bytes'), field(file, 'uri')] : [field(value, 'raw'), field(value, 'url')];
  const filename = file ? field(file, 'name') : field(value, 'filename');
  const mediaType = file ? field(file, 'mimeType', 'mime_type') : field(value, 'mediaType', 'media_type');

  const contents = [text, data, raw, url].filter((content) => content !== undefined).length;
  // A data part's value may be null.
  if (contents > 1 || (contents === 0 && value.data !== null)) {
    return new Problem(" must hold exactly one of text, data, a file's bytes and a file's URL");
  }
  if (!isOptionalText(filename) || !isOptionalText(mediaType))
    return new Problem("'s name and media type must be strings");
  if (!isOptionalObject(metadata)) return new Problem('.metadata must be an object');
  if (!isOptionalText(text) || !isOptionalText(raw) || !isOptionalText(url))
    return new Problem("'s content must be a string");

  if (text !== undefined) return { kind: 'text', text, mediaType, filename, metadata };
  if (url !== undefined) return { kind: 'link', url, mediaType, filename, metadata };
  if (raw === undefined) return { kind: 'data', data: data ?? null, mediaType, filename, metadata };
  const bytes = canonicalBase64(raw);
  return bytes === undefined
    ? new Problem("'s bytes must be in base64")
    : { kind: 'file', bytes, mediaType, filename, metadata };
}

export function readParts(value: unknown): Part[] | Problem {
  if (!Array.isArray(value)) return new Problem(' must be a list');
  const parts: Part[] = [];
  for (const item of value) {
    const part = readPart(item);
    if (part instanceof Problem) return part.within(`[${parts.length}]`);
    parts.push(part);
  }
  return parts;
}

export const isFromUser = (role: unknown): boolean => role === 'user' || role === 'ROLE_USER' || role === 1;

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
