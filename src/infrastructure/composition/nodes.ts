import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';
import type { StoreAccess } from './stores.js';

export interface NodeParts {
  readonly storeAccess: StoreAccess;
}

export const NODE_SERVICES = [] as const;

export function bindNodes(wiring: Wiring<Parts>, access: StoreAccess): void {
  wiring.bind('storeAccess', [], () => access);
}
