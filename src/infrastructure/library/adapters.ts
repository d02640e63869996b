import type { Duplex } from 'node:stream';
import type { AgentFunction } from '../../adapters/runtimes/in-process.js';
import type { CardSource } from '../../application/ports/card-source.js';
import type { ConversationIndex } from '../../application/ports/conversation-index.js';
import type { Coordinator } from '../../application/ports/coordinator.js';
import type { EventStore } from '../../application/ports/event-store.js';
import type { AssetStore, ConnectionStore } from '../../application/ports/external-stores.js';
import type { FollowerStore } from '../../application/ports/follower-store.js';
import type { Log } from '../../application/ports/log.js';
import type { Tunnels } from '../../application/ports/relay-links.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import type { TaskOwners } from '../../application/ports/task-owners.js';
import type { TokenEndpoint } from '../../application/ports/token-endpoint.js';
import type { TokenVerifier } from '../../application/ports/token-verifier.js';
import type { TraceStore } from '../../application/ports/trace-store.js';
import type { Upstream } from '../../application/ports/upstream.js';

/** Each takes the place of the built-in one. */
export interface StorePorts {
  readonly eventStore: EventStore;
  readonly sealedStore: SealedStore;
  readonly followerStore: FollowerStore;
  readonly conversationIndex: ConversationIndex;
  readonly taskOwners: TaskOwners;
  readonly traceStore: TraceStore;
}

/** The ways out. The network guard is in the built-in ones. */
export interface DiallingPorts {
  readonly cardSource: CardSource;
  readonly upstream: Upstream;
  readonly tokenEndpoint: TokenEndpoint;
  readonly tunnels: Tunnels<Duplex>;
}

/** An adapter, or a function that makes one around the built-in one. */
export type Around<Port> = Port | ((builtIn: Port) => Port);

type DiallingAdapters = { readonly [Name in keyof DiallingPorts]?: Around<DiallingPorts[Name]> };

/** What an embedder may put behind the ports. The gateway never closes them. */
export interface Adapters extends Partial<StorePorts>, DiallingAdapters {
  /** For stores of your own that several nodes share. */
  readonly coordinator?: Coordinator;
  /** For the folders that it serves. */
  readonly assetStore?: AssetStore;
  readonly connectionStore?: ConnectionStore;
  readonly tokenVerifier?: TokenVerifier;
  /** Agents in this process, by the names that deployments know them by. */
  readonly agentFunctions?: Readonly<Record<string, AgentFunction>>;
  readonly log?: Log;
}
