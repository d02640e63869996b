import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { Agent, Pool, type buildConnector, type Dispatcher } from 'undici';
import type { NoTunnel, Tunnels } from '../../application/ports/relay-links.js';
import type { DialFailure } from '../../domain/failure.js';
import type { RelayId } from '../../domain/names.js';

function failureOf(why: NoTunnel, origin: string): DialFailure {
  switch (why.cause) {
    case 'TimedOut':
      return { type: 'AgentTimedOut', phase: 'connect' };
    case 'Unreachable':
      return { type: 'AgentUnreachable', detail: `${origin}: the relay's client failed at ${why.step} (${why.code})` };
    case 'RelayOffline':
      return { type: why.cause, detail: 'the relay is offline. Run "gatehouse relay connect" in its network' };
    case 'RelayFull':
      return { type: why.cause, detail: "the relay's clients are at their --max-connections" };
    case 'RelayRefusedOrigin':
      return { type: why.cause, detail: `the relay's client refused the origin. Start it with --allow ${origin}` };
  }
}

export class NoTunnelError extends Error {
  constructor(readonly failure: DialFailure) {
    super(failure.type);
  }
}

/** The way out through relays. Nothing here dials, which is why the network guard has nothing to judge. */
export class RelayedDispatchers {
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(private readonly tunnels: Tunnels<Duplex>) {}

  /** It keeps no connection for a second request, so it never holds up a client that is stopping. */
  for(relayId: RelayId, connectMs: number): Dispatcher {
    const key = `${relayId} ${connectMs}`;
    const factory = (origin: string | URL) =>
      new Pool(origin, { pipelining: 0, connect: this.connector(relayId, new URL(origin).origin, connectMs) });
    const dispatcher = this.#dispatchers.get(key) ?? new Agent({ factory });
    this.#dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  connector(relayId: RelayId, origin: string, timeoutMs: number): buildConnector.connector {
    return (_, callback) =>
      void this.tunnels.open(relayId, origin, timeoutMs).then((opened) => {
        if ('cause' in opened) callback(new NoTunnelError(failureOf(opened, origin)), null);
        // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- undici needs only a stream
        else callback(null, opened as Duplex as Socket);
      });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }
}
