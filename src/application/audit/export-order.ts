import type { Link } from '../history/envelope.js';
import { countWhile, type Timeline } from './timeline.js';

/** Some events of one stream: those at these places, or else all of them. */
export interface Selection {
  readonly timeline: Timeline;
  readonly places?: readonly number[] | undefined;
}

interface Cursor extends Selection {
  readonly rank: number;
  readonly end: number;
  next: number;
}

const placeOf = ({ places, next }: Cursor): number => places?.[next] ?? next + 1;
const timeAt = (cursor: Cursor): number => cursor.timeline.times[placeOf(cursor) - 1] ?? 0;
const laterFirst = (a: Cursor, b: Cursor): number => timeAt(b) - timeAt(a) || b.rank - a.rank;

/**
 * Merges streams in the order of time, as they stand at the first step. It leaves out only what is sure to lie outside
 * the span, so where the clock was set back it may give more.
 */
export function* inOrderOfTime(selections: readonly Selection[], from = -Infinity, to = Infinity): Generator<Link> {
  const waiting = selections
    .map(({ timeline, places }, rank): Cursor => {
      const countBefore = (time: number) => {
        const last = countWhile(timeline.times, (each) => each < time);
        return places ? countWhile(places, (place) => place <= last) : last;
      };
      return { timeline, places, rank, next: countBefore(from), end: countBefore(to + timeline.setBackBy) };
    })
    .filter(({ next, end }) => next < end)
    .sort(laterFirst);

  for (let cursor = waiting.pop(); cursor; cursor = waiting.pop()) {
    const taken = cursor;
    yield { stream: taken.timeline.stream, revision: placeOf(taken) };
    if (++taken.next === taken.end) continue;
    waiting.splice(
      countWhile(waiting, (other) => laterFirst(other, taken) < 0),
      0,
      taken,
    );
  }
}
