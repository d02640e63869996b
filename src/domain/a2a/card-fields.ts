import { isObject, type JsonObject } from '../json/object.js';

/** The names are the code's own, so there are few. */
const snakeCases = new Map<string, string>();

function snakeCase(name: string): string {
  if (!snakeCases.has(name)) snakeCases.set(name, name.replace(/[A-Z]/g, '_$&').toLowerCase());
  return snakeCases.get(name) ?? name;
}

/** Rewrites every key and string in a JSON value. An object in which nothing changes is not copied. */
export function mapText(value: unknown, rewrite: (text: string) => string): unknown {
  if (typeof value === 'string') return rewrite(value);
  if (typeof value !== 'object' || value === null) return value;
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  const items: unknown[] = Array.isArray(value) ? value : keys.map((key) => (value as JsonObject)[key]);
  const [newKeys, newItems] = [keys.map((key) => rewrite(key)), items.map((item) => mapText(item, rewrite))];
  if (items.every((item, at) => item === newItems[at] && keys[at] === newKeys[at])) return value;
  return Array.isArray(value) ? newItems : Object.fromEntries(newKeys.map((key, at) => [key, newItems[at]]));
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
