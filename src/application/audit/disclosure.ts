import { isObject } from '../../domain/json/parse.js';
import { isSealed, MASK } from '../../domain/secret.js';

// What may leave the gateway of an event's data. It goes by shape and not by type, so it holds for every kind of event.

/** The name of an identity or a role. */
export type NameOf = (id: string) => string | undefined;

/** A token that an operator chose could be guessed from its hash. */
export const isHash = (field: string): boolean => /^hash$|Hash$/.test(field);

const namesSomeone = (field: string): boolean => /^(roleIds|identityId|owner|by)$|By$/.test(field);

type Rewrite = (value: unknown, field: string) => unknown;

/** An item of a list goes by the list's field. */
const within = (value: unknown, field: string, rewrite: Rewrite): unknown =>
  Array.isArray(value)
    ? value.map((item) => rewrite(item, field))
    : isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([name, part]) => [name, rewrite(part, name)]))
      : value;

/** For an export: it can still be replayed, and a secret that changed still has another id. */
export const withoutHashes: Rewrite = (value, field) => (isHash(field) ? MASK : within(value, field, withoutHashes));

/** A secret, a URL with a secret query, or a header. Undefined for anything else. */
export function asOneValue(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  if (isSealed(value)) return value.keyId === null ? `(document ${value.id.slice(0, 8)})` : MASK;
  const isAddress = typeof value.url === 'string' && Object.keys(value).every((name) => /^(url|query)$/.test(name));
  if (isAddress) return value.url;
  const { references, setBy, ...shown } = value;
  const isHeader = typeof shown.name === 'string' && isObject(shown.value) && isSealed(shown.value);
  return isHeader ? { ...shown, value: isObject(references) ? references.shown : MASK } : undefined;
}

/** For people: masks in place of secrets, and names in place of the ids that `nameOf` knows. */
export function readable(value: unknown, field: string, nameOf?: NameOf): unknown {
  if (isHash(field)) return MASK;
  if (typeof value === 'string') return (namesSomeone(field) ? nameOf?.(value) : undefined) ?? value;
  return within(asOneValue(value) ?? value, field, (part, name) => readable(part, name, nameOf));
}

export const readableFields = (data: object, nameOf?: NameOf) =>
  within(data, '', (part, name) => readable(part, name, nameOf)) as Record<string, unknown>;
