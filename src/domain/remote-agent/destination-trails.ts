import type { IdSpace } from '../a2a/ownership.js';
import type { AgentId, TenantId } from '../names.js';
import type { Destination } from '../network/destination.js';
import { callDestinations, type RemoteAgent } from './remote-agent.js';

/** Where each of a tenant's agents has been, so that task owners follow an agent that moves. */
export class DestinationTrails {
  readonly #trails = new Map<AgentId, Set<string>>();
  /** Destinations that some trail joins share one set. */
  readonly #groups = new Map<string, Set<string>>();
  #spaces = new WeakMap<RemoteAgent, IdSpace>();

  constructor(private readonly tenantId: TenantId) {}

  /** Takes note of each revision that may have moved an agent. */
  record(agent: RemoteAgent): void {
    const trail = new Set([...callDestinations(agent), ...(this.#trails.get(agent.id) ?? [])]);
    this.#trails.set(agent.id, trail);

    const groups = new Set([...trail].map((destination) => this.#groups.get(destination) ?? new Set([destination])));
    if (groups.size === 1) return;
    const joined = new Set([...groups].flatMap((group) => [...group]));
    for (const destination of joined) this.#groups.set(destination, joined);
    this.#spaces = new WeakMap();
  }

  /** For a call to this destination, which the agent may have left while the call was open. */
  spaceOf(agent: RemoteAgent, called: Destination): IdSpace {
    const space = this.#spaces.get(agent) ?? this.#workOut(agent);
    return space.own[0] === called ? space : { ...space, own: [called, ...space.own] };
  }

  #workOut(agent: RemoteAgent): IdSpace {
    const [first = '', ...rest] = this.#trails.get(agent.id) ?? [];
    const own: IdSpace['own'] = [first, ...rest];
    const linked = [...(this.#groups.get(first) ?? [])].filter((destination) => !own.includes(destination));
    const space = { tenantId: this.tenantId, own, linked };
    this.#spaces.set(agent, space);
    return space;
  }
}
