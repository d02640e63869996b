/** Runs the work that is given under one name one piece at a time, in the order of asking. */
export class Queues<Name = string> {
  readonly #last = new Map<Name, Promise<unknown>>();

  run<A>(name: Name, work: () => Promise<A>): Promise<A> {
    const done: Promise<A> = (this.#last.get(name) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#last.get(name) === done) this.#last.delete(name);
    });
    this.#last.set(name, done);
    return done;
  }

  isBusy(name: Name): boolean {
    return this.#last.has(name);
  }

  /** Resolves when all that has been asked for so far is done. */
  settled(): Promise<unknown> {
    return Promise.allSettled(this.#last.values());
  }
}
