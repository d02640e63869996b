import type { RelayId } from '../../domain/names.js';
import type { RelayDialFailure } from '../../domain/relay/failures.js';
import type { TunnelStep } from '../../domain/relay/link.js';

export interface Presence {
  /** How many clients would take a new call. */
  readonly clients: number;
  /** When a client was last heard from, since this process started. In milliseconds since 1970. */
  readonly lastContactAt: number | undefined;
}

/** The links that relays' clients hold to this node. */
export interface RelayLinks {
  presenceOf(relayId: RelayId): Presence;
  /** Breaks them off at once, with all that they carry. */
  end(relayId: RelayId): void;
}

/** A connection to an agent, which a relay's client holds. It carries HTTP/1.1, and the client adds TLS where due. */
export type Tunnel<Stream> = Stream & {
  readonly certificateExpiresAt: number | undefined;
  /** Its client is about to stop, so it takes no further request. It emits `retire` when this becomes true. */
  readonly isRetired: boolean;
};

/** `code` is a system's error code, such as `ECONNREFUSED`, and nothing else that a client wrote. */
export type NoTunnel =
  | { readonly cause: RelayDialFailure['type'] | 'TimedOut' }
  | { readonly cause: 'Unreachable'; readonly step: TunnelStep; readonly code: string };

/** What the adapters that dial need of a relay. `Stream` is the platform's two-way stream of bytes. */
export interface Tunnels<Stream> {
  /** Sends the agent nothing. It never rejects. */
  open(relayId: RelayId, origin: string, timeoutMs: number): Promise<Tunnel<Stream> | NoTunnel>;
}
