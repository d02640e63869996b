import type { KeyRing } from '../ports/key-ring.js';
import type { Journals } from './journals.js';
import type { SealedValues } from './sealed-values.js';

/** The log, and what is kept beside it. */
export interface HistoryServices {
  readonly keys: KeyRing;
  readonly journals: Journals;
  readonly sealed: SealedValues;
}
