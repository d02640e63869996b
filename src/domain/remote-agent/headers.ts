import { left, right, type Either } from 'fp-ts/lib/Either.js';
import { invalidInput, type Failure } from '../failure.js';
import type { Limits } from '../limits.js';
import type { IdentityId } from '../names.js';
import { MASK, Secret, type Sealed } from '../secret.js';

export interface Header {
  readonly name: string;
  readonly value: Sealed;
  /** Who last set the value, and so knows it. */
  readonly setBy: IdentityId;
}

/** A header in a request to register or edit. Without a value it keeps the stored one. */
export interface HeaderInput<Value> {
  readonly name: string;
  readonly value: Value | undefined;
}

const NAME = /^[\w!#$%&'*+.^`|~-]{1,256}$/;
const FRAMING =
  /^(host|connection|proxy-connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|http2-settings)$/;
const SET_BY_GATEWAY =
  /^(content-(type|length|encoding)|accept(-encoding)?|a2a-version|(x-)?a2a-extensions|last-event-id|trace(parent|state)|x-gatehouse-.*)$/;

export const headerNamed = <H extends { readonly name: string }>(headers: readonly H[], name: string): H | undefined =>
  headers.find((header) => header.name.toLowerCase() === name.toLowerCase());

function problemWith(name: string, value: string | undefined): string | undefined {
  if (!NAME.test(name)) return 'has a name that is not a valid HTTP header name';
  if (FRAMING.test(name.toLowerCase())) return `names ${name}, which would break the framing of requests`;
  if (SET_BY_GATEWAY.test(name.toLowerCase())) return `names ${name}, which the gateway sets itself`;
  if (value === undefined) return undefined;
  if (value === '') return 'has an empty value';
  if (/[^\t -~]/.test(value)) return 'has a line break or another character outside printable ASCII in its value';
  return /%ASSETS\//i.test(value) ? 'refers to an asset, which this gateway cannot resolve; give the value' : undefined;
}

export function readHeaders(
  given: readonly { readonly name: string; readonly value?: string }[],
  { maxHeaders, maxHeaderBytes }: Pick<Limits, 'maxHeaders' | 'maxHeaderBytes'>,
): Either<Failure, HeaderInput<Secret>[]> {
  if (given.length > maxHeaders) return left({ type: 'TooLarge', what: 'headers', limit: maxHeaders, unit: 'entries' });
  const headers: HeaderInput<Secret>[] = [];
  for (const [index, header] of given.entries()) {
    const name = header.name.trim();
    const value = header.value?.trim();
    if (value !== undefined && value.length > maxHeaderBytes) {
      return left({ type: 'TooLarge', what: `headers[${index}].value`, limit: maxHeaderBytes, unit: 'bytes' });
    }
    const problem = problemWith(name, value) ?? (headerNamed(headers, name) && `repeats ${name}`);
    if (problem !== undefined) return left(invalidInput(`headers[${index}] ${problem}`));
    headers.push({ name, value: value === undefined || value === MASK ? undefined : new Secret(value) });
  }
  return right(headers);
}

/** The headers that an agent has once these have replaced its current ones. */
export function mergeHeaders(
  current: readonly Header[],
  given: readonly HeaderInput<Sealed>[],
  setBy: IdentityId,
): Either<Failure, Header[]> {
  const headers: Header[] = [];
  for (const [index, { name, value }] of given.entries()) {
    const stored = headerNamed(current, name);
    if (stored && (value === undefined || value.id === stored.value.id)) headers.push({ ...stored, name });
    else if (value) headers.push({ name, value, setBy });
    else return left(invalidInput(`headers[${index}] needs a value, since there is no stored one to keep`));
  }
  return right(headers);
}
