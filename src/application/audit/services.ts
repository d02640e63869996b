import type { Archive } from './archive.js';

export interface AuditServices {
  readonly archive: Archive;
}
