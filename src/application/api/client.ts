// What the clients of the API share: the command line and the console.
import type { Download } from './download.js';
import type { Operation, ReplyOf, RequestOf } from './routes.js';

/** A decoded type as it is before decoding. The server judges the values, so a client need not brand them. */
export type Unchecked<T> = T extends string ? string : T extends object ? { [K in keyof T]: Unchecked<T[K]> } : T;

/** Optional where the route can do without it. */
type Part<Key extends string, T> = undefined extends T
  ? Partial<Record<Key, T>>
  : Partial<T> extends T
    ? Partial<Record<Key, T>>
    : Record<Key, T>;

export type Input<Name extends Operation, Request = Unchecked<RequestOf<Name>>> = {
  [Key in keyof Request & string]: (part: Part<Key, Request[Key]>) => void;
}[keyof Request & string] extends (parts: infer Parts) => void
  ? Parts
  : never;

export interface AnyInput {
  readonly params?: Readonly<Record<string, string>>;
  readonly query?: Readonly<Record<string, string | number | undefined>>;
  readonly body?: unknown;
  readonly ifMatch?: number;
}

export interface Page<Item> {
  readonly items: readonly Item[];
  readonly nextCursor: string | null;
}
export type Listing = { [Name in Operation]: ReplyOf<Name> extends Page<unknown> ? Name : never }[Operation];
export type ItemOf<Name extends Listing> = ReplyOf<Name> extends Page<infer Item> ? Item : never;

export type Downloading = { [Name in Operation]: ReplyOf<Name> extends Download ? Name : never }[Operation];

export function queryString(query: AnyInput['query'] = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
  );
  return given.length > 0 ? `?${given.join('&')}` : '';
}
