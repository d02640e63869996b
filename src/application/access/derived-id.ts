import type { IdentityId } from '../../domain/names.js';
import { sha256 } from '../effects.js';

/** A GUID that follows from its parts, so that every node arrives at it alone. Its version, 8, is no random id's. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the use site picks the brand
export const derivedId = <Id extends string>(...parts: readonly string[]): Id =>
  sha256(JSON.stringify(parts)).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5') as Id;

/** What stands for an issuer where events and traces say who issued a token. */
export const issuerId = (issuer: string): IdentityId => derivedId('issuer', issuer);
