import { isObject, type JsonObject } from '../json/parse.js';

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Rewrites every key and string in a JSON value. */
export function mapText(value: unknown, rewrite: (text: string) => string): unknown {
  if (typeof value === 'string') return rewrite(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, rewrite));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rewrite(key), mapText(item, rewrite)]));
}

/** Reads an object in a card as real cards write it: in either spelling, with null or the wrong type for "absent". */
export class CardFields {
  readonly #fields: JsonObject;

  constructor(value: unknown) {
    this.#fields = isObject(value) ? value : {};
  }

  value(name: string): unknown {
    return this.#fields[name] ?? this.#fields[snakeCase(name)];
  }

  text(name: string): string | undefined {
    const value = this.value(name);
    const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
    return text === '' ? undefined : text;
  }

  flag(name: string): boolean {
    return this.value(name) === true || this.text(name)?.toLowerCase() === 'true';
  }

  texts(name: string): string[] | undefined {
    const value = this.value(name);
    return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : undefined;
  }

  object(name: string): CardFields {
    return new CardFields(this.value(name));
  }

  objects(name: string): CardFields[] {
    const value = this.value(name);
    return Array.isArray(value) ? value.filter(isObject).map((item) => new CardFields(item)) : [];
  }
}
