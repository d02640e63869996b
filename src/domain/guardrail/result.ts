import type { Failure } from '../failure.js';
import type { Action } from './guardrail.js';

/** What one guardrail made of a request. It never holds the text that matched. */
export interface GuardrailResult {
  readonly name: string;
  readonly outcome: 'blocked' | 'logged' | 'redacted' | 'failed';
  /** The kinds of thing that it found, such as `card-number`. */
  readonly found: readonly string[];
}

/** Why a check could not run. `detail` may name a host, so it is for traces and editors, never for callers. */
export interface Trouble {
  readonly problem: string;
  readonly detail?: string;
}

/** A guardrail that fired, or could not run. */
export type Report = { readonly name: string; readonly action: Action } & (
  { readonly found: readonly string[] } | Trouble
);

const OUTCOMES = { block: 'blocked', log: 'logged', redact: 'redacted' } as const;

export const resultOf = (report: Report): GuardrailResult =>
  'found' in report
    ? { name: report.name, outcome: OUTCOMES[report.action], found: report.found }
    : { name: report.name, outcome: 'failed', found: [] };

export const troubleIn = (report: Report): string | undefined =>
  'found' in report ? undefined : `The guardrail "${report.name}" could not run: ${report.detail ?? report.problem}`;

/** Only a guardrail that merely logs lets a request by unchecked. */
export function refusalIn(reports: readonly Report[]): Failure | undefined {
  for (const report of reports) {
    const { name: guardrail, action } = report;
    if ('found' in report) {
      if (action === 'block') return { type: 'GuardrailBlocked', guardrail, found: report.found.join(', ') };
    } else if (action !== 'log') {
      return { type: 'GuardrailFailed', guardrail, problem: report.problem, detail: troubleIn(report) ?? '' };
    }
  }
  return undefined;
}
