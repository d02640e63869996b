import type { RelayFailure } from '../../domain/relay/failures.js';
import type { ErrorTable } from './error-table.js';

export const RELAY_ERRORS: ErrorTable<RelayFailure> = {
  RelayNotAllowed: [
    403,
    'The relay is unknown, revoked, or not for this folder. An administrator can allow it here, or an editor can choose another.',
  ],
  RelayOffline: [
    502,
    'The agent\'s relay is offline, so nothing was sent. Run "gatehouse relay connect" in the agent\'s network.',
  ],
  RelayRefusedOrigin: [
    502,
    "The relay's client refused the agent's origin, which is not on its allow-list. The trace has the --allow flag to add.",
  ],
  RelayFull: [
    503,
    "The relay's clients are at their limit of connections. Try again shortly, or start another client.",
  ],
  RelayAlreadyLinked: [409, "The relay's client has a link to this node already. It dials again to find the others."],
  RelayHasTooManyClients: [
    429,
    (f) => `The relay already has ${f.limit} clients, which is the limit. Stop one of them.`,
  ],
};
