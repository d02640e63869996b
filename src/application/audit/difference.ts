import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../domain/json/parse.js';
import { isSealed } from '../../domain/secret.js';
import type { Difference } from '../api/history-shapes.js';
import type { Envelope } from '../history/envelope.js';
import { asOneValue, isHash, readable, type NameOf } from './disclosure.js';
import { isEnding, membershipOf } from './event-place.js';

type Fields = Envelope['data'];
type Parts = ReadonlyMap<string, unknown>;

/** The items of a list by what they are called, if each is called something else. */
function itemsByName(list: readonly unknown[]): Parts | undefined {
  const parts = new Map<string, unknown>();
  for (const item of list) {
    const name = isObject(item) ? (item.name ?? item.slug ?? item.version ?? item.destination) : undefined;
    if (typeof name === 'string') parts.set(name, item);
  }
  return parts.size === list.length ? parts : undefined;
}

function partsOf(value: unknown): Parts | undefined {
  if (Array.isArray(value)) return itemsByName(value);
  return isObject(value) && asOneValue(value) === undefined ? new Map(Object.entries(value)) : undefined;
}

/** What tells the secrets in a value from others. */
function secretsIn(value: unknown, field: string): unknown[] {
  if (isHash(field)) return [value];
  if (typeof value !== 'object' || value === null) return [];
  if (isSealed(value)) return value.keyId === null ? [] : [value.id];
  return Object.entries(value).flatMap(([name, part]) => secretsIn(part, name));
}

function isSecretNew(before: unknown, after: unknown, field: string): boolean {
  const old = before === undefined ? [] : secretsIn(before, field);
  return after !== undefined && old.length > 0 && secretsIn(after, field).some((each) => !old.includes(each));
}

function between(field: string, key: string, before: unknown, after: unknown, nameOf?: NameOf): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const [old, now] = [partsOf(before), partsOf(after)];
  if (!old || !now) {
    const shown = (value: unknown) => (value === undefined ? value : readable(value, key, nameOf));
    const difference = { field, before: shown(before), after: shown(after) };
    return [isSecretNew(before, after, key) ? { ...difference, secretChanged: true } : difference];
  }
  const found = [...new Set([...old.keys(), ...now.keys()])].flatMap((name) =>
    between(`${field}.${name}`, Array.isArray(after) ? key : name, old.get(name), now.get(name), nameOf),
  );
  const [was, is] = [old, now].map((parts) => [...parts.keys()].filter((name) => old.has(name) && now.has(name)));
  if (Array.isArray(after) && !isDeepStrictEqual(was, is))
    found.push({ field: `${field} (order)`, before: was, after: is });
  return found;
}

/** Field by field. It compares what is stored and shows what may be read, so a secret is seen to change, and no more. */
export function differences(before: Fields = {}, after: Fields = {}, nameOf?: NameOf): Difference[] {
  return Object.keys({ ...before, ...after }).flatMap((name) => between(name, name, before[name], after[name], nameOf));
}

/** These say why something happened. They are no values of the subject, so the next event does not replace them. */
const REMARKS = ['reason', 'toRevision'];

/** What an event did, given the values that earlier ones had set. One that ends its subject takes them all away. */
export function differencesMadeBy(
  event: Pick<Envelope, 'stream' | 'type' | 'data'>,
  values: Fields,
  nameOf?: NameOf,
): Difference[] {
  const [{ data }, ends] = [event, isEnding(event)];
  const made: Difference[] = [];
  for (const name in ends ? { ...values, ...data } : data) {
    // A membership's scope says where it is, and is none of its values.
    if (name === 'scope' && membershipOf(event) !== undefined) continue;
    const before = REMARKS.includes(name) ? undefined : values[name];
    made.push(...between(name, name, before, ends && before !== undefined ? undefined : data[name], nameOf));
  }
  return made;
}
