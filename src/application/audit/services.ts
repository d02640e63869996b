import type { Archive } from './archive.js';
import type { CsvRows } from './export-lines.js';
import type { LiveVerifier } from './live-verifier.js';
import type { OpenExports } from './open-exports.js';

export interface AuditServices {
  readonly archive: Archive;
  readonly verifier: LiveVerifier;
  readonly openExports: OpenExports;
  readonly loadCsv: () => Promise<CsvRows>;
}
