import { isObject, type JsonObject } from '../json/object.js';
import { isJsonObject } from '../json/verbatim.js';
import type { Part } from './model.js';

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
export const isOptionalObject = (value: unknown): value is object | undefined =>
  value === undefined || isJsonObject(value);

/** It leaves a file's bytes unchecked, which takes Node, so that the console can use it. */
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
  return { kind: 'file', bytes: raw, mediaType, filename, metadata };
}

export const isFromUser = (role: unknown): boolean => role === 'user' || role === 'ROLE_USER' || role === 1;
