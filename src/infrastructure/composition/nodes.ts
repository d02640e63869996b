import { loneNode } from '../../application/node/lone-node.js';
import { PeerNode } from '../../application/node/peer-node.js';
import type { Coordinator } from '../../application/ports/coordinator.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';
import type { StoreAccess } from './stores.js';

export interface NodeParts {
  /** Without one, the process takes the stores to be its own. */
  readonly coordinator: Coordinator | undefined;
}

export const NODE_SERVICES = ['node'] as const;

export function bindNodes(wiring: Wiring<Parts>, access: StoreAccess): void {
  wiring
    .bind('coordinator', ['backend'], ({ backend }) => backend.coordinator)
    .bind('node', ['keys', 'eventStore', 'log', 'settings', 'coordinator'], ({ coordinator, settings, ...parts }) =>
      coordinator && access === 'serve'
        ? wiring.closing(new PeerNode(parts, coordinator, settings.nodeLease))
        : loneNode(),
    );
}
