import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const AUDIT_SERVICES = [] as const;

export function bindAudit(wiring: Wiring<Parts>): void {}
