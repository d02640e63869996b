import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { TaskOwners } from '../../../application/ports/task-owners.js';
import { standingOf, type Holding, type IdSpace, type NamedId, type Standing } from '../../../domain/a2a/ownership.js';
import type { IdentityId } from '../../../domain/names.js';
import { KEY_LENGTH, type OwnerRow, type OwnerTable } from './owner-table.js';

interface Question {
  readonly space: IdSpace;
  readonly caller: IdentityId;
  readonly ids: readonly NamedId[];
  readonly keys: readonly string[];
  readonly resolve: (standings: readonly Standing[]) => void;
  readonly reject: (error: unknown) => void;
}

/** 72 bits of SHA-256: a billion ids collide with a chance of one in ten thousand, and nobody can aim for one. */
const keyOf = ({ tenantId }: IdSpace, { kind, id }: NamedId): string =>
  hash('sha256', tenantId + kind + id, 'base64').slice(0, KEY_LENGTH);

const NONE: readonly Holding[] = [];

const MAX_REMEMBERED = 50_000;

/** `held` are the rows of all the questions' keys. */
function decide(questions: readonly Question[], held: readonly OwnerRow[]) {
  const holdings = new Map<string, Holding[]>();
  const remember = (key: string, holding: Holding) => holdings.get(key)?.push(holding) ?? holdings.set(key, [holding]);
  for (const [key, destination, owner] of held) remember(key, { destination, owner });

  const claimed: OwnerRow[] = [];
  const answers = questions.map(({ space, caller, ids, keys }) => {
    const holding = { destination: space.own[0], owner: caller };
    return ids.map(({ kind, claim }, index) => {
      const key = keys[index] ?? '';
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
  /** Rows that were asked for again, as a conversation's are at each turn. A row never changes, on any node. */
  readonly #remembered = new LRUCache<string, OwnerRow>({ max: MAX_REMEMBERED });
  #answering: Promise<void> | undefined;

  constructor(private readonly table: OwnerTable) {}

  settle(space: IdSpace, caller: IdentityId, ids: readonly NamedId[]): Promise<readonly Standing[]> {
    const keys = ids.map((named) => keyOf(space, named));
    const isKnownAsOwn = (key: string) => {
      const row = this.#remembered.get(key);
      return row?.[2] === caller && row[1] === space.own[0];
    };
    if (keys.every(isKnownAsOwn)) return Promise.resolve(keys.map(() => 'mine'));

    return new Promise((resolve, reject) => {
      this.#questions.push({ space, caller, ids, keys, resolve, reject });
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
    for (const question of questions) keys.push(...question.keys);
    for (;;) {
      const held = await this.table.find(keys);
      for (const row of held) this.#remembered.set(row[0], row);
      const { answers, claimed } = decide(questions, held);
      if (claimed.length === 0 || (await this.table.add(claimed))) return answers;
    }
  }
}
