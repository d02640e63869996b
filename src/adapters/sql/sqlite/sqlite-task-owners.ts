import { hash } from 'node:crypto';
import type { TaskOwners } from '../../../application/ports/task-owners.js';
import { standingOf, type Holding, type IdSpace, type NamedId, type Standing } from '../../../domain/a2a/ownership.js';
import type { IdentityId } from '../../../domain/names.js';
import type { OwnerIndex } from './owner-index.js';
import { KEY_LENGTH, type OwnerRow } from './owner-slice.js';

interface Question {
  readonly space: IdSpace;
  readonly caller: IdentityId;
  readonly ids: readonly NamedId[];
  readonly resolve: (standings: readonly Standing[]) => void;
  readonly reject: (error: unknown) => void;
}

/** 72 bits of SHA-256: a billion ids collide with a chance of one in ten thousand, and nobody can aim for one. */
const keyOf = ({ tenantId }: IdSpace, { kind, id }: NamedId): string =>
  hash('sha256', tenantId + kind + id, 'base64').slice(0, KEY_LENGTH);

const NONE: readonly Holding[] = [];

/**
 * Task owners in SQLite, on the main thread, since a round trip to a worker costs more than a whole call should.
 * All the questions of one turn of the event loop share one lookup and one commit.
 */
export class SqliteTaskOwners implements TaskOwners {
  #questions: Question[] = [];

  constructor(private readonly index: OwnerIndex) {}

  settle(space: IdSpace, caller: IdentityId, ids: readonly NamedId[]): Promise<readonly Standing[]> {
    return new Promise((resolve, reject) => {
      if (this.#questions.push({ space, caller, ids, resolve, reject }) === 1) setImmediate(() => this.#answerAll());
    });
  }

  close(): void {
    this.#answerAll();
    this.index.close();
  }

  #answerAll(): void {
    const questions = this.#questions;
    if (questions.length === 0) return;
    this.#questions = [];
    try {
      this.index.indexIfDue();
      const answers = this.#decide(questions);
      questions.forEach(({ resolve }, index) => resolve(answers[index] ?? []));
    } catch (error) {
      for (const { reject } of questions) reject(error);
    }
  }

  #decide(questions: readonly Question[]): Standing[][] {
    const { names } = this.index;
    const keys: string[] = [];
    for (const { space, ids } of questions) for (const named of ids) keys.push(keyOf(space, named));

    const holdings = new Map<string, Holding[]>();
    const remember = (key: string, holding: Holding) =>
      holdings.get(key)?.push(holding) ?? holdings.set(key, [holding]);
    for (const [key, destination, owner] of this.index.find(keys)) {
      remember(key, { destination: names.nameOf(destination) ?? '', owner: names.nameOf(owner) as IdentityId });
    }

    const claimed: OwnerRow[] = [];
    let next = 0;
    const answers = questions.map(({ space, caller, ids }) => {
      const holding = { destination: space.own[0], owner: caller };
      return ids.map(({ kind, claim }) => {
        const key = keys[next++] ?? '';
        const standing = standingOf(kind, holdings.get(key) ?? NONE, space, caller);
        if (standing === 'nobody' && claim) {
          remember(key, holding);
          claimed.push([key, names.numberFor(holding.destination), names.numberFor(caller)]);
        }
        return standing;
      });
    });
    if (claimed.length > 0) this.index.add(claimed);
    return answers;
  }
}
