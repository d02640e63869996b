import { MASK } from '../../../../domain/secret.js';
import { Problem, within } from '../problem.js';
import type { AgentState } from '../snapshot.js';
import type { AgentDraft } from './agent-card.js';
import { assetsIn, type PlannedHeader } from './agent-headers.js';
import { assetKey } from './assets.js';
import type { FolderScope } from './foundations.js';
import { Targets, type Target } from './plan.js';
import type { Relays } from './relays.js';
import { originOf } from './secrets.js';

/** Where an agent's credentials go. A private address is another machine behind each relay. */
interface Route {
  readonly urls: readonly string[];
  readonly relay: Target | null;
}

const destinationOf = (url: string, relay: Pick<Target, 'id'> | null) => `${originOf(url)} ${relay?.id ?? 'direct'}`;

const destinationsOf = ({ endpoints = [], agentCardUrl, relayId }: AgentState): string[] =>
  [...endpoints.map(({ url }) => url), ...(agentCardUrl ? [agentCardUrl] : [])].map((url) =>
    destinationOf(url, relayId === null ? null : { id: relayId }),
  );

/** The relays, connections and assets that agents refer to. */
export class Links {
  /** The assets, by key, and the connections whose secrets this apply has. */
  readonly supplied = new Set<unknown>();
  readonly connections = new Map<Target, Targets>();
  readonly #folders: Targets;
  readonly #names = new Map<string, string>();
  /** An asset's key or a connection's id, with a destination that gets it already. */
  readonly #sent = new Set<string>();

  constructor(
    scopes: readonly FolderScope[],
    private readonly relays: Relays,
  ) {
    this.#folders = new Targets(
      'folder',
      scopes.map(({ folder }) => folder),
    );
    for (const { id, name } of relays.folders.keys()) if (id) this.#names.set(id, name);
    for (const scope of scopes) {
      for (const { id, name } of scope.state.connections) this.#names.set(id, name);
      for (const agent of scope.state.agents) {
        const secrets = [agent.connectionId ?? [], assetsIn(agent.headers).map((name) => assetKey(scope, name))].flat();
        for (const secret of secrets) for (const to of destinationsOf(agent)) this.#sent.add(`${secret} ${to}`);
      }
    }
  }

  /** What the gateway's agent refers to. One that is gone goes by its id, as in an export. */
  stored(id: string | null | undefined): Target | null {
    return id ? { id, name: this.#names.get(id) ?? id } : null;
  }

  relayOf({ entry: { relay: name }, current, at, scope }: AgentDraft): Target | null {
    if (!name || name === current?.relayId) return this.stored(name);
    const relay = this.relays.targets.named(name, within(at, 'relay'));
    if (relay.id === current?.relayId || this.relays.folders.get(relay)?.has(scope.folder) !== false) return relay;
    throw new Problem(
      within(at, 'relay'),
      `The relay ${relay.name} does not have ${scope.folder.name} among its folders.`,
    );
  }

  connectionOf({ entry: { connection }, current, at, scope }: AgentDraft): Target | null {
    if (!connection) return null;
    if (connection === current?.connectionId) return this.stored(connection);
    const where = within(at, 'connection');
    const [folder, name] =
      typeof connection === 'string'
        ? [scope.folder, connection]
        : [this.#folders.named(connection.folder, where), connection.name];
    return this.connections.get(folder)?.named(name, where) ?? null;
  }

  /** Refuses a route that would take a secret, whose value this apply does not have, where it does not go now. */
  checkMoves(draft: AgentDraft, { urls, relay }: Route, headers: readonly PlannedHeader[], connection: Target | null) {
    const { scope, current, secrets } = draft;
    const check = (secret: string, goesTo: (destination: string) => boolean) =>
      secrets.mayMove(secret, urls.filter((url) => !goesTo(destinationOf(url, relay))).map(originOf));
    const known = current ? destinationsOf(current) : [];
    for (const { name, value, shown } of headers) {
      if (value === MASK && shown.includes(MASK)) check(`header ${name}`, (to) => known.includes(to));
    }
    for (const name of assetsIn(headers.map(({ shown }) => ({ value: shown })))) {
      const key = assetKey(scope, name);
      if (!this.supplied.has(key)) check(`asset ${name}`, (to) => this.#sent.has(`${key} ${to}`));
    }
    if (connection && !this.supplied.has(connection)) {
      check(`secret of the connection ${connection.name}`, (to) => this.#sent.has(`${connection.id} ${to}`));
    }
  }
}
