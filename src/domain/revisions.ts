import { left } from 'fp-ts/lib/Either.js';
import type { Decision } from './aggregate.js';

interface Revised {
  readonly revision: number;
}

/** For a command that did I/O on the strength of the revision it read. */
export const unlessChangedSince =
  <Entity extends Revised, Event>(read: Revised, decide: Decision<Entity, Event>): Decision<Entity, Event> =>
  (entity) =>
    entity.revision === read.revision ? decide(entity) : left({ type: 'ChangedMeanwhile' });

/** For a command whose sender named the revision they saw. */
export const ifRevisionIs =
  <Entity extends Revised, Event>(
    expected: number | undefined,
    decide: Decision<Entity, Event>,
  ): Decision<Entity, Event> =>
  (entity) =>
    expected === undefined || expected === entity.revision
      ? decide(entity)
      : left({ type: 'StaleRevision', current: entity.revision });

/** Those of the events that give some field a value that it does not have already. */
export const thatChange = <Event extends { readonly type: string; readonly subject: string }>(
  entity: object,
  candidates: readonly Event[],
): Event[] =>
  candidates.filter(
    ({ type, subject, ...change }) => JSON.stringify({ ...entity, ...change }) !== JSON.stringify(entity),
  );
