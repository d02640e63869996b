import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export function bindExternalStores(wiring: Wiring<Parts>): void {
  wiring.bind('externalStores', [], () => ({ assets: [], connections: undefined }));
}
