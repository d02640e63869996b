import { deepStrictEqual } from 'node:assert';
import { Secret } from '../../../domain/secret.js';

/** The `test` of node:test, Vitest, Jest or Mocha. */
export type Test = (name: string, run: () => Promise<void>) => unknown;

/** Gives a new, empty subject for each test. If that has a `close`, it is called afterwards. */
export type Open<Subject> = () => Subject | Promise<Subject>;

export const testsOf =
  <Subject extends object>(test: Test, open: Open<Subject>) =>
  (name: string, run: (subject: Subject) => Promise<void>): void => {
    test(name, async () => {
      const subject: Subject & { close?: () => unknown } = await open();
      try {
        await run(subject);
      } finally {
        await subject.close?.();
      }
    });
  };

/** An adapter may answer with a Buffer for bytes, with rows of any class, and with fields that are undefined. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return { hex: Buffer.from(value).toString('hex') };
  if (value instanceof Secret) return { secret: value.reveal() };
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, field]) => (field === undefined ? [] : [[name, plain(field)]])),
  );
}

/** `about` tells the cases of one test apart. */
export function same(actual: unknown, expected: unknown, about?: unknown): void {
  const told = (value: unknown) => plain(about === undefined ? value : { about, value });
  deepStrictEqual(told(actual), told(expected));
}

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

export async function all<Item>(iterable: AsyncIterable<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of iterable) items.push(item);
  return items;
}
