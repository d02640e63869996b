import type { Instant } from '../../domain/names.js';
import { damage, type Damage } from '../history/envelope.js';
import type { FollowerStore } from '../ports/follower-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import { checkpointsIn, isSignedBy, type Checkpoint } from './checkpoint.js';
import type { Tally } from './ledger.js';

/** Something that says what the log must have amounted to: a checkpoint, or the bookmark. */
export interface Mark extends Tally {
  readonly name: string;
  /** For a stored checkpoint. */
  readonly turn?: number;
  /** For one that was kept away from the store: when it was signed. */
  readonly keptFrom?: Instant;
}

const PAGE = 1000;

const nameOf = (mark: Mark | undefined): string =>
  mark ? `${mark.name} (${mark.events} events)` : 'the start of the log';

export const markOf = (checkpoint: Checkpoint): Mark => ({ ...checkpoint, name: `the checkpoint of ${checkpoint.at}` });

/** Holds the log against the stored checkpoints, which it reads as it goes, and against some marks that are given. */
export class Marks {
  /** The turn of the last stored one that held. */
  heldTurn = 0;
  /** Checkpoints from elsewhere that did not hold. They stop nothing, since a later event may accept their loss. */
  readonly unmet: { readonly at: Instant; readonly damage: Damage }[] = [];
  #last: Mark | undefined;
  /** Each with the next one last. */
  #stored: Mark[] = [];
  readonly #given: Mark[];

  /** `turnAtStart` is the bookmark's. */
  constructor(
    private readonly store: FollowerStore,
    private readonly keys: KeyRing,
    given: readonly Mark[],
    private readonly turnAtStart: number,
  ) {
    this.#given = given.toSorted((a, b) => b.events - a.events);
  }

  /** The first one that has not been checked. */
  async next(): Promise<Mark | Damage | undefined> {
    if (this.#stored.length === 0) {
      const signed = [];
      for (const { turn, text } of await this.store.checkpoints(this.heldTurn, PAGE)) {
        const [checkpoint] = checkpointsIn(text);
        if (checkpoint && isSignedBy(this.keys, checkpoint)) signed.push({ ...markOf(checkpoint), turn });
        else if (signed.length > 0) break;
        else return damage(`The checkpoint after ${nameOf(this.#last)} was not signed by this installation`);
      }
      this.#stored = signed.reverse();
    }
    const [stored, given] = [this.#stored.at(-1), this.#given.at(-1)];
    return stored && given && given.events < stored.events ? given : (stored ?? given);
  }

  /** Checks those that end by the last of these consecutive tallies, or by `upTo` where the log should have gone on. */
  async check(tallies: readonly Tally[], upTo = tallies.at(-1)?.events ?? 0): Promise<Damage | undefined> {
    const first = tallies[0]?.events ?? 0;
    for (let mark = await this.next(); mark; mark = await this.next()) {
      if ('type' in mark) return mark;
      if (mark.events > upTo) return undefined;
      // A running server signed it after its events had been passed here.
      const isLate = mark.events < first && (mark.turn ?? 0) > this.turnAtStart;
      if (isLate || tallies[mark.events - first]?.hash === mark.hash) {
        if (mark.events !== this.#last?.events) this.#last = mark;
      } else if (mark.keptFrom) this.unmet.push({ at: mark.keptFrom, damage: this.#broken(mark, tallies) });
      else return this.#broken(mark, tallies);

      (mark.turn === undefined ? this.#given : this.#stored).pop();
      this.heldTurn = mark.turn ?? this.heldTurn;
    }
    return undefined;
  }

  /** The most events that any mark which is known by now covers. */
  get furthest(): number {
    return Math.max(this.#stored[0]?.events ?? 0, this.#given[0]?.events ?? 0);
  }

  /** If the mark's last event is among the recent ones, its place shows how many before it are gone. */
  #broken(mark: Mark, recent: readonly Tally[]): Damage {
    const between = `between ${nameOf(this.#last)} and ${nameOf(mark)}`;
    const reached = recent.find(({ last }) => last === mark.last)?.events ?? recent.at(-1)?.events ?? 0;
    const missing = mark.events - reached;
    if (missing <= 0) return damage(`Events are missing or out of order ${between}`);
    return damage(`${missing === 1 ? '1 event is' : `${missing} events are`} missing ${between}`);
  }
}
