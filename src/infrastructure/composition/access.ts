import { Directory } from '../../application/projections/directory.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const ACCESS_SERVICES = ['directory'] as const;

export function bindAccess(wiring: Wiring<Parts>): void {
  wiring.bind('directory', ['journals'], ({ journals }) => new Directory(journals));
}
