import { scalar, struct } from '../../domain/codec.js';
import type { Instant as InstantText } from '../../domain/names.js';
import { Instant, paging } from './common.js';

/** A point in the life of something: one of its revisions, or a time. */
export type Moment = number | InstantText;

const revisionIn = (input: unknown): number | undefined =>
  /^[1-9]\d{0,8}$/.test(String(input)) && !Array.isArray(input) ? Number(input) : undefined;

const Revision = scalar('a revision, which is a whole number from 1 up', { type: 'integer', minimum: 1 }, revisionIn);

export const Moment = scalar(`a revision, or ${Instant.name}`, { type: 'string' }, (input): Moment | undefined => {
  const time = Instant.decode(input);
  return 'right' in time ? time.right : revisionIn(input);
});

const asOf = { revision: Revision, at: Instant };
export const AsOfQuery = struct({}, asOf);
export const PageAsOf = struct({}, { ...paging, ...asOf });

export interface AsOf {
  readonly revision?: number;
  readonly at?: InstantText;
}

/** Whether a query asks for the past. It need not have been decoded. */
export const isAsOf = (query: unknown): boolean =>
  typeof query === 'object' && query !== null && Object.keys(asOf).some((name) => name in query);
