/**
 * Runs slices of long work one at a time, with a turn of the event loop before each. However many audits are under
 * way, a call then waits for one slice at most. Waiting on a store is not enough, since its answers can arrive back to back.
 */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<A>(slice: () => A | Promise<A>): Promise<A> {
    const done = this.#last.then(() => new Promise((resolve) => setImmediate(resolve))).then(slice);
    this.#last = done.then(
      () => undefined,
      () => undefined,
    );
    return done;
  }
}
