import { Archive } from '../../application/audit/archive.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const AUDIT_SERVICES = ['archive'] as const;

export function bindAudit(wiring: Wiring<Parts>): void {
  wiring.bind('archive', ['journals', 'eventStore', 'keys'], (parts) => new Archive(parts));
}
