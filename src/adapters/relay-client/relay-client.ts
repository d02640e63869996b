import { EventEmitter, once, setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientOptions, WebSocket } from 'ws';
import { MAX_NODES } from '../../domain/relay/link.js';
import { dialGateway, type GatewayAddress } from './dial-gateway.js';
import { HeldLinks, type HeldLink } from './held-links.js';
import { serveLink, type LinkPolicy } from './serve-link.js';

const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 10_000;
/** A load balancer picks the node, so a missing one is found by dialling this often for each node that there is. */
const DIALS_PER_NODE = 4;

export interface RelayClientOptions extends LinkPolicy {
  readonly say: (message: string) => void;
  /** How a link's bytes travel over its WebSocket, which is the same at both ends. */
  readonly socketOptions: ClientOptions;
  readonly carrierOf: (socket: WebSocket) => Duplex;
}

/** A link to each node of one gateway. */
class RelayClient {
  readonly #links = new HeldLinks();
  readonly #changes = new EventEmitter();
  readonly #where: string;
  #waitMs = FIRST_WAIT_MS;
  #waking = new AbortController();

  constructor(
    private readonly gateway: GatewayAddress,
    private readonly options: RelayClientOptions,
  ) {
    this.#where = gateway.url + (gateway.proxy ? ` through the proxy ${gateway.proxy.host}` : '');
    setMaxListeners(2 * MAX_NODES, options.stop);
    options.stop.addEventListener('abort', () => this.#waking.abort());
  }

  async run(): Promise<string | undefined> {
    const { stop: signal } = this.options;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      while (!this.#links.lackNode() && !this.#isStopped())
        await once(this.#changes, 'change', { signal }).catch(() => []);
      if (!isFirst) await this.#backOff();
      const problem = await this.#seek();
      if (problem !== undefined) return problem;
    }
    await Promise.all([...this.#links].map(({ ended }) => ended));
    return undefined;
  }

  /** For a random time, so that all the clients of a gateway that restarts do not come back at once. */
  async #backOff(): Promise<void> {
    const { signal } = (this.#waking = new AbortController());
    const waitMs = this.#waitMs * (0.5 + Math.random() / 2);
    this.#waitMs = Math.min(2 * this.#waitMs, MAX_WAIT_MS);
    if (!this.#isStopped()) await sleep(waitMs, undefined, { signal }).catch(() => undefined);
  }

  #isStopped(): boolean {
    return this.options.stop.aborted;
  }

  /** Resolves to a problem if trying again cannot help. */
  async #seek(): Promise<string | undefined> {
    const { stop, socketOptions, warn } = this.options;
    for (let dials = 1; this.#links.lackNode() && !this.#isStopped(); dials++) {
      const outcome = await dialGateway(this.gateway, this.#links.linkedNodes(), socketOptions, stop, (socket) =>
        this.#hold(socket),
      );
      if ('linked' in outcome) return undefined;
      if (outcome.isFinal) return outcome.problem;
      if (dials < DIALS_PER_NODE * this.#links.knownNodes().size) continue;
      // A node that has died is sought until its lease lapses, which is nothing to warn of.
      const isExpected = this.#isStopped() || (outcome.isKnownNode && this.#waitMs < MAX_WAIT_MS);
      if (!isExpected)
        warn(
          `Could not connect to ${this.#links.size > 0 ? 'every node of ' : ''}${this.#where}: ${outcome.problem}. Trying again.`,
        );
      return undefined;
    }
    return undefined;
  }

  #hold(socket: WebSocket): void {
    const { say, warn, carrierOf } = this.options;
    const since = performance.now();
    const onNodes = (nodes: string[]) => {
      const known = this.#links.knownNodes();
      link.nodes = nodes;
      if (nodes.slice(1).some((node) => !known.has(node))) {
        this.#waitMs = FIRST_WAIT_MS;
        this.#waking.abort();
      }
      this.#changes.emit('change');
    };
    const onEnd = (cause: string) => {
      this.#links.delete(link);
      // A link that breaks as soon as it is made is no reason to hurry.
      if (performance.now() - since > this.#waitMs) this.#waitMs = FIRST_WAIT_MS;
      if (!this.#isStopped()) warn(`The link ended: ${cause}. Connecting again.`);
      this.#changes.emit('change');
    };
    const link: HeldLink = { nodes: [], ended: serveLink(carrierOf(socket), this.options, onNodes).then(onEnd) };
    this.#links.add(link);
    say(`Connected to ${this.#where}${this.#links.size > 1 ? `, at ${this.#links.size} nodes` : ''}.`);
  }
}

/** Holds its links until it is told to stop. It resolves to a problem if it had to give up. */
export const keepLinked = (gateway: GatewayAddress, options: RelayClientOptions): Promise<string | undefined> =>
  new RelayClient(gateway, options).run();
