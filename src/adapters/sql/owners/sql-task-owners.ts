import { hash } from 'node:crypto';
import type { TaskOwners } from '../../../application/ports/task-owners.js';
import { standingOf, type Holding, type IdSpace, type NamedId, type Standing } from '../../../domain/a2a/ownership.js';
import type { IdentityId } from '../../../domain/names.js';
import { KEY_LENGTH, type OwnerRow, type OwnerTable } from './owner-table.js';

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

/** `keys` are those of all the questions' ids, in order, and `held` their rows. */
function decide(questions: readonly Question[], keys: readonly string[], held: readonly OwnerRow[]) {
  const holdings = new Map<string, Holding[]>();
  const remember = (key: string, holding: Holding) => holdings.get(key)?.push(holding) ?? holdings.set(key, [holding]);
  for (const [key, destination, owner] of held) remember(key, { destination, owner });

  const claimed: OwnerRow[] = [];
  let next = 0;
  const answers = questions.map(({ space, caller, ids }) => {
    const holding = { destination: space.own[0], owner: caller };
    return ids.map(({ kind, claim }) => {
      const key = keys[next++] ?? '';
      const standing = standingOf(kind, holdings.get(key) ?? NONE, space, caller);
      if (standing === 'nobody' && claim) {
        remember(key, holding);
        claimed.push([key, holding.destination, caller]);
      }
      return standing;
    });
  });
  return { answers, claimed };
}

/** All the questions that arrive in one turn of the event loop, or while the last are answered, share one lookup and one commit. */
export class SqlTaskOwners implements TaskOwners {
  #questions: Question[] = [];
  #answering: Promise<void> | undefined;

  constructor(private readonly table: OwnerTable) {}

  settle(space: IdSpace, caller: IdentityId, ids: readonly NamedId[]): Promise<readonly Standing[]> {
    return new Promise((resolve, reject) => {
      this.#questions.push({ space, caller, ids, resolve, reject });
      this.#answering ??= new Promise(setImmediate).then(() => this.#answerAll());
    });
  }

  async close(): Promise<void> {
    await this.#answering;
    this.table.close();
  }

  async #answerAll(): Promise<void> {
    while (this.#questions.length > 0) {
      const questions = this.#questions;
      this.#questions = [];
      try {
        const answers = await this.#answer(questions);
        questions.forEach(({ resolve }, index) => resolve(answers[index] ?? []));
      } catch (error) {
        // Those that came meanwhile would only wait for the same dead store once more.
        for (const { reject } of [...questions, ...this.#questions.splice(0)]) reject(error);
      }
    }
    this.#answering = undefined;
  }

  async #answer(questions: readonly Question[]): Promise<Standing[][]> {
    const keys: string[] = [];
    for (const { space, ids } of questions) for (const named of ids) keys.push(keyOf(space, named));
    for (;;) {
      const { answers, claimed } = decide(questions, keys, await this.table.find(keys));
      if (claimed.length === 0 || (await this.table.add(claimed))) return answers;
    }
  }
}
