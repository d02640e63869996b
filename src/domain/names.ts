import type * as t from 'io-ts';
import { matching, scalar } from './codec.js';

type Branded<Name extends string> = string & t.Brand<Name>;

const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const guid = <A extends string>() =>
  scalar('a GUID', { type: 'string', format: 'uuid' }, (input) =>
    typeof input === 'string' && GUID.test(input) ? (input.toLowerCase() as A) : undefined,
  );

export type OrganizationId = Branded<'OrganizationId'>;
export type TenantId = Branded<'TenantId'>;
export type RoleId = Branded<'RoleId'>;
export type MappingId = Branded<'MappingId'>;

export type FolderKey = Branded<'FolderKey'>;
export const FolderKey = guid<FolderKey>();

const NO_FOLDER = '00000000-0000-0000-0000-000000000000';
/** The folder that a URL names. Text that is no GUID names one that cannot exist, and so can stand for nothing else. */
export const folderKeyIn = (text: string): FolderKey => (GUID.test(text) ? text.toLowerCase() : NO_FOLDER) as FolderKey;

export type IdentityId = Branded<'IdentityId'>;
export const IdentityId = guid<IdentityId>();

export type TokenId = Branded<'TokenId'>;
export const TokenId = guid<TokenId>();

export type AgentId = Branded<'AgentId'>;
export const AgentId = guid<AgentId>();

export type RelayId = Branded<'RelayId'>;
export const RelayId = guid<RelayId>();

export type DeploymentId = Branded<'DeploymentId'>;
export const DeploymentId = guid<DeploymentId>();

/** A name that stands in URLs: an agent's, an organization's or a tenant's. */
export type Slug = Branded<'Slug'>;
export const Slug = matching<Slug>('1 to 64 lower-case letters, digits and hyphens', /^[a-z0-9-]{1,64}$/);

export const MAX_NAME_LENGTH = 200;
/** Normalising takes time by the square of a run of accents, and makes one character of four at most. */
const MAX_DECOMPOSED = 4 * MAX_NAME_LENGTH;
const MANY_ACCENTS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;
/** Characters that can break a line, reorder the text around them, or not be stored as UTF-8. */
export const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** A name for people to read. */
export type Name = Branded<'Name'>;
export const Name = scalar(
  `1 to ${MAX_NAME_LENGTH} characters on one line`,
  { type: 'string', minLength: 1, maxLength: MAX_NAME_LENGTH },
  (input) => {
    const name = typeof input === 'string' && input.trim().length <= MAX_DECOMPOSED ? input.trim().normalize() : '';
    return name !== '' && name.length <= MAX_NAME_LENGTH && name.search(UNPRINTABLE) < 0 ? (name as Name) : undefined;
  },
);

/** Names that a reader would take for one another count as the same name. */
export const nameKey = (name: string): string =>
  name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(MANY_ACCENTS, '$1')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim();

/** An instant as `Date.toISOString` writes it, so that comparing the text compares the time. */
export type Instant = Branded<'Instant'>;

/** A group as an issuer's tokens name it. It is compared exactly, so it is never trimmed or normalised. */
export const GroupName = scalar(Name.name, { type: 'string', minLength: 1, maxLength: MAX_NAME_LENGTH }, (input) =>
  typeof input === 'string' && input.length <= MAX_NAME_LENGTH && input !== '' && input.search(UNPRINTABLE) < 0
    ? input
    : undefined,
);
