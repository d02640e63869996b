import { hash, randomUUID } from 'node:crypto';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Failure } from '../domain/failure.js';
import type { Instant } from '../domain/names.js';

/** Work that takes time and may fail in an expected way. */
export type Attempt<A> = TE.TaskEither<Failure, A>;

export const fail = (failure: Failure): Attempt<never> => TE.left(failure);

export const found = <A>(thing: A | undefined, what: Extract<Failure, { type: 'NotFound' }>['what']): Attempt<A> =>
  thing === undefined ? fail({ type: 'NotFound', what }) : TE.right(thing);

export function messageOf(error: unknown): string {
  // A name with several addresses that all refuse a connection gives one of these, with no message of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

export const storeUnavailable = (error: unknown): Failure => ({ type: 'StoreUnavailable', detail: messageOf(error) });

/** Lifts a call to a store's port, where a rejection means that the store is unavailable. */
export const fromStore = <A>(call: () => Promise<A>): Attempt<A> => TE.tryCatch(call, storeUnavailable);

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data, 'hex');

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the use site picks the brand
export const newId = <Id extends string>(): Id => randomUUID() as Id;

export const instantOf = (milliseconds: number): Instant => new Date(milliseconds).toISOString() as Instant;

export const timeOf = (instant: Instant | undefined) => (instant === undefined ? undefined : Date.parse(instant));

export const pause = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
