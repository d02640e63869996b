import { isObject } from './parse.js';

/** An object or array, kept as the text that it came in: building a large one is slow, and would round its numbers. */
export class Verbatim {
  readonly text: string;

  /** JSON has line breaks only between its tokens, and an event of a stream can have none. */
  constructor(text: string) {
    this.text = text.replace(/[\r\n]/g, '');
  }

  toJSON(): unknown {
    return JSON.parse(this.text);
  }
}

export const isJsonObject = (value: unknown): value is object =>
  value instanceof Verbatim ? value.text.startsWith('{') : isObject(value);

export function holdsVerbatim(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof Verbatim) return true;
  for (const key in value) if (holdsVerbatim((value as Record<string, unknown>)[key])) return true;
  return false;
}

/** `JSON.stringify`, but for what is kept verbatim. */
export function stringify(value: unknown): string {
  if (value instanceof Verbatim) return value.text;
  if (!holdsVerbatim(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(stringify).join()}]`;
  const members = Object.entries(value as object).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${stringify(member)}`).join()}}`;
}
