import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { invalidInput, type Failure } from '../failure.js';
import { MASK, type Sealed } from '../secret.js';

const MAX_URL_LENGTH = 8192;
const MAX_ORIGIN_LENGTH = 512;
export const LONGEST_ADDRESS = `${MAX_URL_LENGTH} characters in an address, or ${MAX_ORIGIN_LENGTH} before its path`;
const UP_TO_PATH = /^[^/\\]*[/\\\t\n\r]*[^/\\?#]*/;

/** A URL as events hold it. Query values often carry keys, so the query is sealed and `url` shows it masked. */
export interface Address {
  readonly url: string;
  readonly query?: Sealed;
}

/** Reading a host outside ASCII takes time by the square of its length, and none that exists is this long. */
export const isOverlong = (address: string): boolean =>
  address.length > MAX_URL_LENGTH || (UP_TO_PATH.exec(address)?.[0].length ?? 0) > MAX_ORIGIN_LENGTH;

export function parseHttpUrl(text: string): URL | undefined {
  const url = !isOverlong(text) && /^\s*https?:\/\//i.test(text) ? URL.parse(text) : null;
  return url ?? undefined;
}

export const hasUserInfo = (url: URL): boolean => url.username !== '' || url.password !== '';

/** Reads a URL that a user gave in the field of this name. */
export function readUrl(field: string, text: string): Either<Failure, URL> {
  const url = parseHttpUrl(text);
  if (!url) return left(invalidInput(`${field} must be an http or https URL. The limit is ${LONGEST_ADDRESS}`));
  if (hasUserInfo(url)) return left(invalidInput(`${field} must not hold a user name or password; use a header`));
  return right(url);
}

/** A bare word with no `=` may be the key itself, so it is masked too. */
export const maskQuery = (query: string): string =>
  query.replace(/[^?&][^&]*/g, (pair) => `${/^[^=]*=(?=[^=])/.exec(pair)?.[0] ?? ''}${MASK}`);

export const masked = (url: URL): string => url.origin + url.pathname + maskQuery(url.search);

export const originOf = (address: Address): string => new URL(address.url).origin;

/** As a socket takes it: an IPv6 address has no brackets. */
export const bareHostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export function isUnder(url: URL, base: URL): boolean {
  const path = (of: URL) => `${of.pathname}/`.replace(/\/+/g, '/');
  return url.origin === base.origin && path(url).startsWith(path(base));
}
