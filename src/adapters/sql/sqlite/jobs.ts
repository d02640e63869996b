import type { Statement } from '../database.js';

export type JobKind = 'read' | 'write' | 'scrub' | 'close';

export interface Job {
  readonly kind: JobKind;
  readonly statements: readonly Statement[];
}

/** Rows, one after another. As objects they would take twice as long to pass between threads. */
export interface Table {
  readonly columns: readonly string[];
  readonly cells: readonly unknown[];
}

/** Jobs of one kind are answered in the order they were posted, each with its result or an `Error`. */
export type Answers = readonly [kind: JobKind, answers: readonly unknown[]];

/** Jobs pass as one flat list, with each SQL text once: every object and text in a message has its cost. */
export function pack(jobs: readonly Job[]): unknown[] {
  const [flat, texts]: [unknown[], Map<string, number>] = [[], new Map<string, number>()];
  for (const { kind, statements } of jobs) {
    flat.push(kind, statements.length);
    for (const { sql, parameters, mustChange } of statements) {
      flat.push(texts.get(sql) ?? sql, mustChange === true, parameters.length);
      if (!texts.has(sql)) texts.set(sql, texts.size);
      for (const parameter of parameters) flat.push(parameter);
    }
  }
  return flat;
}

export function unpack(flat: readonly unknown[]): Job[] {
  const [jobs, texts]: [Job[], string[]] = [[], []];
  for (let at = 0; at < flat.length;) {
    const [kind, statements]: [JobKind, Statement[]] = [flat[at++] as JobKind, []];
    for (let left = flat[at++] as number; left > 0; left--) {
      const [text, mustChange, count] = [flat[at++] as string | number, flat[at++] as boolean, flat[at++] as number];
      if (typeof text === 'string') texts.push(text);
      const sql = typeof text === 'string' ? text : (texts[text] ?? '');
      statements.push({ sql, mustChange, parameters: flat.slice(at, (at += count)) });
    }
    jobs.push({ kind, statements });
  }
  return jobs;
}
