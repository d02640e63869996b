import { isLeft, left, right, type Either } from 'fp-ts/lib/Either.js';
import type { Approval } from '../credentials/approval.js';
import { readReferences, type References } from '../credentials/references.js';
import { invalidInput, type Failure } from '../failure.js';
import type { Limits } from '../limits.js';
import type { IdentityId } from '../names.js';
import { MASK, Secret, type Sealed } from '../secret.js';

export interface Header {
  readonly name: string;
  readonly value: Sealed;
  /** Who last set the value, and so knows it. */
  readonly setBy: IdentityId;
  /** These two are there only if the value refers to assets. */
  readonly references?: References;
  readonly approvals?: readonly Approval[];
}

/** A header in a request to register or edit. Without a value it keeps the stored one. */
export interface HeaderInput<Value> {
  readonly name: string;
  readonly value: Value | undefined;
  readonly references?: References | undefined;
}

const NAME = /^[\w!#$%&'*+.^`|~-]{1,256}$/;
const FRAMING =
  /^(host|connection|proxy-connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|http2-settings)$/;
const SET_BY_GATEWAY =
  /^(content-(type|length|encoding)|accept(-encoding)?|a2a-version|(x-)?a2a-extensions|last-event-id|trace(parent|state)|x-gatehouse-.*)$/;

export const headerNamed = <H extends { readonly name: string }>(headers: readonly H[], name: string): H | undefined =>
  headers.find((header) => header.name.toLowerCase() === name.toLowerCase());

export function problemWithValue(value: string): string | undefined {
  if (value === '') return 'has an empty value';
  return /[^\t -~]/.test(value)
    ? 'has a line break or another character outside printable ASCII in its value'
    : undefined;
}

function problemWith(name: string, value: string | undefined): string | undefined {
  if (!NAME.test(name)) return 'has a name that is not a valid HTTP header name';
  if (FRAMING.test(name.toLowerCase())) return `names ${name}, which would break the framing of requests`;
  if (SET_BY_GATEWAY.test(name.toLowerCase())) return `names ${name}, which the gateway sets itself`;
  return value === undefined ? undefined : problemWithValue(value);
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
    const read = readReferences(value ?? '');
    if (isLeft(read)) return left(invalidInput(`headers[${index}] ${read.left}`));
    const keepsStored = value === undefined || (read.right ? value.includes(MASK) : value === MASK);
    headers.push({ name, value: keepsStored ? undefined : new Secret(value), references: read.right });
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
  for (const [index, { name, value, references }] of given.entries()) {
    const stored = headerNamed(current, name);
    const isAsShown = references === undefined || references.shown === stored?.references?.shown;
    if (stored && (value ? value.id === stored.value.id : isAsShown)) headers.push({ ...stored, name });
    else if (value) headers.push({ name, value, setBy, ...(references && { references }) });
    else return left(invalidInput(`headers[${index}] needs a value, since there is no stored one to keep`));
  }
  return right(headers);
}
