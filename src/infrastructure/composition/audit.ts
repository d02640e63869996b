import { Archive } from '../../application/audit/archive.js';
import { LiveVerifier } from '../../application/audit/live-verifier.js';
import { OpenExports } from '../../application/audit/open-exports.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const AUDIT_SERVICES = ['archive', 'verifier', 'openExports', 'loadCsv'] as const;

export function bindAudit(wiring: Wiring<Parts>): void {
  wiring
    .bind('archive', ['journals', 'eventStore', 'keys'], (parts) => new Archive(parts))
    .bind(
      'verifier',
      ['keys', 'eventStore', 'sealedStore', 'followerStore', 'follower', 'archive'],
      (parts) => new LiveVerifier(parts),
    )
    .bind('openExports', [], () => new OpenExports())
    .bind('loadCsv', [], () => async () => (await import('../../adapters/csv/csv-rows.js')).csvRows);
}
