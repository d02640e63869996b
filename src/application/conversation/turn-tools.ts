import { isLeft } from 'fp-ts/lib/Either.js';
import { CardFields as Fields } from '../../domain/a2a/card-fields.js';
import type { Ids, Part } from '../../domain/a2a/model.js';
import { VERSIONS } from '../../domain/a2a/version.js';
import type { Threads } from '../../domain/conversation/conversation.js';
import { endpointOf, type Tool } from '../../domain/deployment/deployment.js';
import { consentOf } from '../../domain/deployment/folder-deployments.js';
import { describeTool } from '../../domain/deployment/tool-description.js';
import type { AgentId } from '../../domain/names.js';
import type { ToolOffer, ToolResult, Tools } from '../ports/agent-runtime.js';
import type { CardBytes, Placed } from '../projections/prepared-agents.js';
import type { Audience } from './audience.js';
import { consult, failed } from './consult.js';
import type { RunningTurn } from './running-turn.js';
import type { ToolTarget } from './tool-request.js';

type Known = Pick<ToolTarget, 'version' | 'tenant'> & { readonly description: string };

const knownFromCard = new WeakMap<CardBytes, Known | undefined>();

/** The served 1.0 card lists every version that the agent has, and the gateway picks the best. */
function readCard({ bytes }: CardBytes): Known | undefined {
  const card: unknown = JSON.parse(bytes.toString());
  const offered = new Fields(card).objects('supportedInterfaces');
  const [best] = VERSIONS.flatMap((version) =>
    offered
      .filter((each) => each.text('protocolVersion') === version)
      .map((each) => ({ version, tenant: each.text('tenant') })),
  );
  return best && { ...best, description: describeTool(card) };
}

/** The consent must be for the endpoint that this turn talks to, which a release may have replaced since it began. */
function hasConsent({ services, folderKey, deployment, ownerId }: Audience, agentId: AgentId): boolean {
  const folder = services.journals.deployments.state(folderKey);
  const current = folder.byId.get(deployment.id)?.runtime;
  const isSameEndpoint = current !== undefined && endpointOf(current) === endpointOf(deployment.runtime);
  return isSameEndpoint && consentOf(folder, deployment.id, ownerId)?.agentIds.includes(agentId) === true;
}

/** The remote agents that one turn may call. */
export class TurnTools implements Tools {
  moved: Threads | undefined;
  readonly #turn: RunningTurn;
  readonly #signal: AbortSignal;
  /** Calls to one agent take turns, since each may continue the task of the one before. */
  readonly #queues = new Map<string, Promise<unknown>>();
  #calls = 0;

  constructor(turn: RunningTurn, signal: AbortSignal) {
    [this.#turn, this.#signal] = [turn, signal];
  }

  get callsLeft(): number {
    return this.#turn.audience.deployment.maxToolCalls - this.#calls;
  }

  async offers(): Promise<ToolOffer[]> {
    const offers = this.#turn.audience.deployment.tools.map(async (tool) => {
      const known = this.#place(tool)?.agent.isActive ? await this.#know(tool) : undefined;
      return known ? [{ name: tool.slug, description: known.description }] : [];
    });
    return (await Promise.all(offers)).flat();
  }

  async call(name: string, parts: readonly Part[]): Promise<ToolResult> {
    this.#signal.throwIfAborted();
    if (this.callsLeft === 0) return failed('The turn has made all the tool calls that it may.');
    this.#calls++;
    const run = () => this.#call(name, parts);
    const result = this.#queues.get(name)?.then(run, run) ?? run();
    this.#queues.set(name, result);
    await result;
    this.#signal.throwIfAborted();
    return result;
  }

  async #call(name: string, parts: readonly Part[]): Promise<ToolResult> {
    const { audience, live } = this.#turn;
    if (await audience.services.node.catchingUp()) return failed("The gateway's store is unavailable.");
    const tool = audience.deployment.tools.find(({ slug }) => slug === name);
    const known = tool && (await this.#know(tool));
    if (!tool || !known || this.#signal.aborted) return failed('There is no such tool.');

    const { agentId, slug } = tool;
    const target: ToolTarget = {
      ...known,
      folderKey: audience.folderKey,
      slug,
      asTool({ recipient, isOwn }) {
        // Another agent may have taken the slug.
        if (recipient.agentId !== agentId) return { type: 'AgentNotFound' };
        return isOwn && !hasConsent(audience, agentId) ? { type: 'ConsentMissing' } : undefined;
      },
    };
    const thread = this.moved?.[agentId] ?? live.state.threads[agentId] ?? {};
    const moveTo = (next: Ids) => void (this.moved = { ...this.moved, [agentId]: next });
    return consult({ audience, target, signal: this.#signal, thread, moveTo }, parts);
  }

  #place({ agentId }: Tool): Placed | undefined {
    const { services, tenant, folderKey } = this.#turn.audience;
    const agent = services.journals.agents.state(folderKey).byId.get(agentId);
    return agent && { tenant, folderKey, agent };
  }

  async #know(tool: Tool): Promise<Known | undefined> {
    const placed = this.#place(tool);
    const cards = placed && (await this.#turn.audience.services.prepared.cards.get(placed));
    const card = cards && !isLeft(cards) ? cards.right.find(({ version }) => version === '1.0') : undefined;
    if (card && !knownFromCard.has(card)) knownFromCard.set(card, readCard(card));
    return card && knownFromCard.get(card);
  }
}
