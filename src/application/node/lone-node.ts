import * as TE from 'fp-ts/lib/TaskEither.js';
import type { Attempt } from '../effects.js';
import type { TurnName } from '../ports/coordinator.js';
import type { Node } from './node.js';
import { Queues } from './queues.js';

const nothing = (): undefined => undefined;

/** A process that has the store to itself, and so is never behind. */
export function loneNode(): Node {
  const turns = new Queues<TurnName>();
  const inTurn =
    <A>(name: TurnName, work: Attempt<A>): Attempt<A> =>
    () =>
      turns.run(name, work);
  return {
    id: undefined,
    peers: [],
    mustStop: new Promise(nothing),
    onEvent: nothing,
    onHeartbeat: nothing,
    join: () => TE.right(undefined),
    catchingUp: nothing,
    change: (work) => inTurn('configuration', work),
    spread: () => Promise.resolve(),
    inTurn,
    isLive: () => TE.right(false),
    acquire: () => TE.right(undefined),
    release: nothing,
  };
}
