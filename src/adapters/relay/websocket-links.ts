import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { isLeft, type Either } from 'fp-ts/lib/Either.js';
import { pause } from '../../application/effects.js';
import type { Node } from '../../application/node/node.js';
import type { Log } from '../../application/ports/log.js';
import type { NoTunnel, Presence, RelayLinks, Tunnel, Tunnels } from '../../application/ports/relay-links.js';
import type { Failure } from '../../domain/failure.js';
import type { RelayId } from '../../domain/names.js';
import { NODES_HEADER, nodesIn } from '../../domain/relay/link.js';
import type { Link } from './link.js';

const MAX_CLIENTS = 16;
const NEWCOMER_MS = 15_000;
const LOOK_AGAIN_MS = 50;

/** Every link that a relay's client holds to this process. */
export class WebSocketLinks implements RelayLinks, Tunnels<Duplex> {
  readonly #links = new Map<RelayId, Set<Link>>();
  /** Of links that have ended. */
  readonly #heardAt = new Map<RelayId, number>();
  #isClosed = false;

  #nodes: readonly string[] = [];
  #expectsLinksUntil = 0;

  constructor(
    private readonly log: Log,
    private readonly node: Pick<Node, 'id' | 'peers' | 'onHeartbeat'>,
  ) {
    node.onHeartbeat(() => this.#announceChange());
  }

  /** Takes the request's socket over, unless it resolves to a failure. Its token is judged in the same turn as that. */
  async accept(request: IncomingMessage, authenticate: () => Either<Failure, RelayId>): Promise<Failure | undefined> {
    const { Link } = await import('./link.js');
    const admitted = authenticate();
    if (isLeft(admitted)) return admitted.left;
    if (this.#isClosed) return { type: 'ShuttingDown' };
    if (nodesIn(request.headers[NODES_HEADER]).includes(this.#id)) return { type: 'RelayAlreadyLinked' };
    const relayId = admitted.right;
    const links = this.#links.get(relayId) ?? new Set();
    if (links.size >= MAX_CLIENTS) return { type: 'RelayHasTooManyClients', limit: MAX_CLIENTS };

    const from = request.socket.remoteAddress;
    const link = Link.accept(request, (cause) => {
      if (link) links.delete(link);
      this.#heardAt.set(relayId, Math.max(link?.heardAt ?? 0, this.#heardAt.get(relayId) ?? 0));
      this.log.info({ relayId, from, cause }, "A relay's link ended");
    });
    if (!link) return undefined;
    this.#announceChange();
    link.announce(this.#nodes);
    this.#links.set(relayId, links.add(link));
    this.log.info({ relayId, from }, "A relay's client connected");
    return undefined;
  }

  /** Nothing has reached the agent until a tunnel is open, so another client may be asked if one gives no answer. */
  async open(relayId: RelayId, origin: string, timeoutMs: number): Promise<Tunnel<Duplex> | NoTunnel> {
    const deadline = performance.now() + timeoutMs;
    while (this.#isAwaited(relayId) && performance.now() + 2 * LOOK_AGAIN_MS < deadline) await pause(LOOK_AGAIN_MS);
    const asked = new Set<Link>();
    let refusal: NoTunnel | undefined;
    for (;;) {
      const online = this.#of(relayId).filter((link) => link.takesTunnels && !asked.has(link));
      const [link] = online.filter(({ isFull }) => !isFull).sort((a, b) => a.load - b.load);
      if (!link) return refusal ?? { cause: online.length > 0 ? 'RelayFull' : 'RelayOffline' };
      const timeLeft = deadline - performance.now();
      if (timeLeft <= 0) return { cause: 'TimedOut' };

      asked.add(link);
      const outcome = await link.open(origin, timeLeft);
      if (outcome && (!('cause' in outcome) || outcome.cause === 'TimedOut')) return outcome;
      // While clients are being replaced, one may have the origin on its list before the others do.
      refusal ??= outcome;
    }
  }

  presenceOf(relayId: RelayId): Presence {
    const links = this.#of(relayId);
    const heardAt = Math.max(this.#heardAt.get(relayId) ?? 0, ...links.map((link) => link.heardAt));
    return { clients: links.filter((link) => link.takesTunnels).length, lastContactAt: heardAt || undefined };
  }

  end(relayId: RelayId, cause = 'its token was revoked'): void {
    for (const link of this.#of(relayId)) link.end(cause);
  }

  close(): void {
    this.#isClosed = true;
    for (const relayId of this.#links.keys()) this.end(relayId, 'the gateway is shutting down');
  }

  get #id(): string {
    return this.node.id ?? 'alone';
  }

  /** A node that joins others gets calls before the relays' clients have heard of it. */
  #isAwaited(relayId: RelayId): boolean {
    if (this.#links.has(relayId) || this.node.peers.length === 0 || this.#isClosed) return false;
    return performance.now() < (this.#expectsLinksUntil ||= performance.now() + NEWCOMER_MS);
  }

  #announceChange(): void {
    this.#expectsLinksUntil ||= performance.now() + NEWCOMER_MS;
    const nodes = [this.#id, ...this.node.peers];
    if (nodes.join() === this.#nodes.join()) return;
    this.#nodes = nodes;
    for (const links of this.#links.values()) for (const link of links) link.announce(nodes);
  }

  #of(relayId: RelayId): Link[] {
    return [...(this.#links.get(relayId) ?? [])];
  }
}
