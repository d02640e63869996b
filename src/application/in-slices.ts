import type { Sliced } from '../domain/sliced.js';
import { Turns } from './audit/turns.js';

const TURN_MS = 8;

/** One for the whole process, as the event loop is: however much long work there is, a call waits for one turn of it. */
const turns = new Turns();

/** Lets other callers in before a step that cannot be sliced. */
export const makeWay = (): Promise<void> => turns.take(() => undefined);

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
