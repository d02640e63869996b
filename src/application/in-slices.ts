import * as TE from 'fp-ts/lib/TaskEither.js';
import { roughLength } from '../domain/json/write.js';
import type { Sliced } from '../domain/sliced.js';
import { Turns } from './audit/turns.js';
import type { Attempt } from './effects.js';

const TURN_MS = 8;

/** One for the whole process, as the event loop is: however much long work there is, a call waits for one turn of it. */
const turns = new Turns();

/** Lets other callers in before a step that cannot be sliced. */
export const makeWay = (): Promise<void> => turns.take(() => undefined);

/** Of a value's JSON. Going through less takes a millisecond or two. */
const HEAVY = 32 * 1024;

/** Passes a value on, after making way if it is so large that the next step with it may be long. */
export const restingWith = <A>(value: A): Attempt<A> =>
  roughLength(value, HEAVY) > HEAVY ? TE.fromTask(() => makeWay().then(() => value)) : TE.right(value);

function workAWhile<A>(work: Sliced<A>): IteratorResult<void, A> {
  for (const until = performance.now() + TURN_MS; ;) {
    const step = work.next();
    if (step.done === true || performance.now() > until) return step;
  }
}

async function finish<A>(work: Sliced<A>): Promise<A> {
  for (;;) {
    const step = await turns.take(() => workAWhile(work));
    if (step.done) return step.value;
  }
}

/** Does work without holding up other callers. What never yields is done at once, with no promise. */
export function inSlices<A>(work: Sliced<A>): A | Promise<A> {
  const first = work.next();
  return first.done ? first.value : finish(work);
}

export const slicedAttempt = <A>(work: Sliced<A>): Attempt<A> => TE.fromTask(async () => inSlices(work));
