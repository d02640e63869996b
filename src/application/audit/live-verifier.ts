import type { EventStore } from '../ports/event-store.js';
import type { Services } from '../services.js';
import { checkpointsIn, isSignedBy, type Checkpoint } from './checkpoint.js';
import { Turns } from './turns.js';
import type { Evidence } from './verification.js';
import { examineHistory, notOurs, type Verdict } from './verify.js';

/** The store, read one page in each turn. */
const paced = (store: EventStore, turns: Turns): EventStore => ({
  commit: (...parts) => store.commit(...parts),
  readStream: (...parts) => store.readStream(...parts),
  head: () => store.head(),
  readAll: (...parts) => turns.take(() => store.readAll(...parts)),
});

/**
 * Verifies beside the calls. One pass runs at a time. All who ask meanwhile share the next, since a pass that began
 * before a request cannot speak for the store as it was at that request.
 */
export class LiveVerifier {
  readonly #passes = new Turns();
  #next: { witnesses: Map<string, Checkpoint>; done: Promise<(own: readonly Checkpoint[]) => Verdict> } | undefined;

  constructor(private readonly services: Evidence & Pick<Services, 'archive' | 'follower'>) {}

  /** Rejects if the store is unavailable. */
  async verify(witnesses: readonly Checkpoint[]): Promise<Verdict> {
    const { keys, archive } = this.services;
    for (const witness of witnesses) {
      if (await archive.turns.take(() => isSignedBy(keys, witness))) continue;
      return (await examineHistory(this.services, {}, notOurs(witness)))([]);
    }
    if (!this.#next) {
      const all = new Map<string, Checkpoint>();
      this.#next = { witnesses: all, done: this.#passes.take(() => this.#pass(all)) };
    }
    for (const witness of witnesses) this.#next.witnesses.set(witness.text, witness);
    return (await this.#next.done)(witnesses);
  }

  async #pass(witnesses: ReadonlyMap<string, Checkpoint>) {
    this.#next = undefined;
    const { follower, archive, eventStore } = this.services;
    // Whatever keeps the follower from getting on, the pass will name.
    await follower.catchUp({ sign: true })();
    // This process remembers its last checkpoint, so the store cannot be set back under it.
    const remembered = checkpointsIn(follower.checkpoint ?? '').filter((each) => each !== undefined);
    const evidence = { ...this.services, eventStore: paced(eventStore, archive.turns) };
    const verdictFor = await examineHistory(evidence, { witnesses: [...remembered, ...witnesses.values()] });
    return (own: readonly Checkpoint[]) => verdictFor([...remembered, ...own]);
  }
}
