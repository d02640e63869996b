/** What one guardrail made of a request. It never holds the text that matched. */
export interface GuardrailResult {
  readonly name: string;
  readonly outcome: 'blocked' | 'logged' | 'redacted' | 'failed';
  /** The kinds of thing that it found, such as `card-number`. */
  readonly found: readonly string[];
}
