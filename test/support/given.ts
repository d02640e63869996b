import { expect } from 'vitest';

export const AT = '2030-01-01T00:00:00.000Z';
const OPERATOR = { kind: 'operator', name: 'test' };

/** Lets an aggregate's tests read as history: `given(events).when(decision).thenRecords(event)`. */
export const historyOf =
  (aggregate) =>
  (...history) => {
    const events = history.flat();
    const state = aggregate.initial();
    const revisions = new Map();
    for (const event of events) {
      revisions.set(event.subject, (revisions.get(event.subject) ?? 0) + 1);
      aggregate.evolve(state, event, { at: AT, actor: OPERATOR, revision: revisions.get(event.subject) });
    }

    return {
      state,
      when: (decide) => ({
        /** Exactly these events, in this order. Fields that are left out may have any value. */
        thenRecords: (...expected) => expect(decide(state)).toMatchObject({ right: expected }),
        thenRecordsNothing: () => expect(decide(state)).toMatchObject({ right: [] }),
        thenFails: (type, details = {}) => expect(decide(state)).toMatchObject({ left: { type, ...details } }),
        /** For a policy, which gives a verdict and no events. */
        thenAllows: (verdict = undefined) => expect(decide(state)).toEqual({ _tag: 'Right', right: verdict }),
      }),
    };
  };
