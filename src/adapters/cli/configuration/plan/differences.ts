import { isDeepStrictEqual } from 'node:util';

/** A thing as a plan may print it, by field. It holds no secret. */
export type Shown = Readonly<Record<string, unknown>>;

const LONGEST = 300;

const show = (value: unknown): string => (value === undefined || value === null ? 'none' : JSON.stringify(value));

export function differences(before: Shown, after: Shown): string[] {
  return Object.keys({ ...before, ...after })
    .filter((field) => !isDeepStrictEqual(before[field] ?? null, after[field] ?? null))
    .map((field) => {
      const change = `${show(before[field])} → ${show(after[field])}`;
      return `${field}: ${change.length > LONGEST ? 'changed' : change}`;
    });
}

/** For a list whose order means nothing. */
export function setDifferences(noun: string, before: readonly string[], after: readonly string[]): string[] {
  const [had, has] = [new Set(before), new Set(after)];
  return [
    ...[...has].filter((each) => !had.has(each)).map((each) => `gains the ${noun} ${each}`),
    ...[...had].filter((each) => !has.has(each)).map((each) => `loses the ${noun} ${each}`),
  ];
}
