import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Moment } from '../api/as-of.js';
import type { Difference } from '../api/history-shapes.js';
import type { RequestOf } from '../api/routes.js';
import type { Attempt } from '../effects.js';

const MAX_DIFFERENCES = 1000;

export type Span = RequestOf<'compareAgent'>['query'];
type Side = { readonly revision: number } | undefined;

export const bothSides = <Item>({ from, to }: Span, stateAt: (moment?: Moment) => Attempt<Item | undefined>) =>
  pipe(
    from === undefined ? TE.right(undefined) : stateAt(from),
    TE.flatMap((before) => TE.map((after: Item | undefined) => [before, after] as const)(stateAt(to))),
  );

export const comparison = (before: Side, after: Side, diff: readonly Difference[], omitted = 0) => ({
  fromRevision: before?.revision ?? null,
  toRevision: after?.revision ?? null,
  diff: diff.slice(0, MAX_DIFFERENCES),
  omitted: omitted + Math.max(0, diff.length - MAX_DIFFERENCES),
});
