import type { Code, Codes } from '../traces/block-table.js';

export const NAMES_TABLE = `
  CREATE TABLE installation (id TEXT NOT NULL);
  CREATE TABLE names (number INTEGER PRIMARY KEY, name TEXT NOT NULL);`;
export const SELECT_NAMES = 'SELECT name FROM names ORDER BY number';
export const INSERT_NAME = 'INSERT OR IGNORE INTO names VALUES (?, ?)';

/**
 * Numbers the ids and origins that rows repeat, which keeps rows and indexes small. There are only as many names as
 * the configuration has things. Numbers start at 1, and 0 stands for none.
 */
export class Names implements Codes {
  readonly #numbers = new Map<string, number>();
  readonly #names: string[] = [];
  #saved: number;

  constructor(rows: readonly { readonly name: string }[]) {
    for (const { name } of rows) this.codeFor(name);
    this.#saved = rows.length;
  }

  codeFor(name: string | null): number {
    if (name === null) return 0;
    let number = this.#numbers.get(name);
    if (number === undefined) this.#numbers.set(name, (number = this.#names.push(name)));
    return number;
  }

  find(name: string): number | undefined {
    return this.#numbers.get(name);
  }

  nameOf(code: Code): string | null {
    return this.#names[Number(code) - 1] ?? null;
  }

  /** Parameters for `INSERT_NAME`. They must be written no later than the first row that uses them. */
  unsaved(): [number: number, name: string][] {
    return this.#names.slice(this.#saved).map((name, index) => [this.#saved + index + 1, name]);
  }

  markSaved(saved: readonly (readonly [number: number, name: string])[]): void {
    this.#saved = Math.max(this.#saved, saved.at(-1)?.[0] ?? 0);
  }
}
