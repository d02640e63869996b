import type { File } from './files.js';

/** One piece of a request's text. */
export interface Passage {
  readonly text: string;
  /** The key that it is the value of, or blank. */
  readonly key: string;
  readonly form: 'string' | 'key' | 'number';
  /** Where its token is in the body, quotes included. */
  readonly start: number;
  readonly end: number;
  /** For a file: turns text back into what the token holds. */
  readonly encode?: (text: string) => string;
}

export interface Reader {
  passage(passage: Passage): void;
  file(file: File): void;
}
