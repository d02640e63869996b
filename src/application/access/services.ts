import type { Directory } from '../projections/directory.js';

/** What it takes to know who is asking. */
export interface AccessServices {
  readonly directory: Directory;
}
