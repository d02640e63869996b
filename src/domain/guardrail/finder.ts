export interface Finding {
  readonly kind: string;
  readonly start: number;
  readonly end: number;
}

/** Each takes memory, and one can be a single character. */
export const MAX_FINDINGS = 1_000_000;

/**
 * A budget for work, in steps of about 10 ns. Work is charged at its worst before it is done, so screening can be tried
 * on the event loop, and be given up in time if it belongs in a thread.
 */
export class Meter {
  #findings = 0;

  constructor(private steps: number) {}

  get isSpent(): boolean {
    return this.steps < 0;
  }

  affords(steps: number): boolean {
    return (this.steps -= steps) >= 0;
  }

  /** Adds a finding to a list. Too many of them spend any budget. */
  keep(findings: Finding[], finding: Finding): void {
    if (++this.#findings > MAX_FINDINGS) this.steps = -1;
    else findings.push(finding);
  }
}

/** Looks through normalised text. `key` is the one that the text is the value of, if any. */
export type Finder = (text: string, key: string, meter: Meter) => readonly Finding[];

export const NOTHING: readonly never[] = [];

/** Puts what `replacement` gives in place of each finding. Findings that overlap count as one. */
export function replaced(text: string, findings: readonly Finding[], replacement: (found: Finding) => string): string {
  const merged: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || finding.start >= last.end) merged.push(finding);
    else if (finding.end > last.end) merged[merged.length - 1] = { ...last, end: finding.end };
  }
  const pieces = merged.map(
    (found, index) => text.slice(merged[index - 1]?.end ?? 0, found.start) + replacement(found),
  );
  return pieces.join('') + text.slice(merged.at(-1)?.end);
}
