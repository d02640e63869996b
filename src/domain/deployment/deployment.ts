import type { AgentId, DeploymentId, IdentityId, Name, Slug } from '../names.js';
import type { Address } from '../network/address.js';
import type { Entry, Sets } from '../register.js';
import type { Sealed } from '../secret.js';

/** A model behind an OpenAI-compatible endpoint. */
export interface ModelRuntime {
  readonly kind: 'openai';
  readonly baseUrl: Address;
  readonly model: string;
  readonly apiKey: { readonly value: Sealed; readonly setBy: IdentityId } | null;
  readonly instructions: string;
}

/** What gives the agent's replies. A service and a function are the operator's, and a deployment only names them. */
export type Runtime =
  { readonly kind: 'echo' } | ModelRuntime | { readonly kind: 'service' | 'function'; readonly name: string };

/** A remote agent in the deployment's folder. Another that takes its slug later is not this tool. */
export interface Tool {
  readonly agentId: AgentId;
  readonly slug: Slug;
}

/** All that a release can change. */
export interface Release {
  readonly name: Name;
  readonly description: string;
  readonly version: string;
  readonly runtime: Runtime;
  readonly tools: readonly Tool[];
  /** How many earlier messages the runtime is given. */
  readonly historyWindow: number;
  /** How many tool calls one turn may make. */
  readonly maxToolCalls: number;
}

export const RELEASE_DEFAULTS: Omit<Release, 'name'> = {
  description: '',
  version: '1.0.0',
  runtime: { kind: 'echo' },
  tools: [],
  historyWindow: 40,
  maxToolCalls: 10,
};

export interface Deployment extends Entry, Release {
  readonly id: DeploymentId;
}

export type DeploymentEvent =
  | Sets<'AgentDeployed', Deployment, keyof Release>
  | Sets<'VersionReleased', Deployment, 'version'>
  | Sets<'DeploymentRenamed', Deployment, 'name'>
  | Sets<'DeploymentDescribed', Deployment, 'description'>
  | Sets<'RuntimeChanged', Deployment, 'runtime'>
  | Sets<'ToolsChanged', Deployment, 'tools'>
  | Sets<'TurnLimitsChanged', Deployment, 'historyWindow' | 'maxToolCalls'>
  | Sets<'DeploymentRemoved', Deployment, never>;

/** Who sees what the agent's tools return. A URL's query is masked, and can choose a provider too. */
export const endpointOf = (runtime: Runtime): string =>
  runtime.kind === 'openai'
    ? `${runtime.baseUrl.url} ${runtime.baseUrl.query?.id ?? ''}`
    : 'name' in runtime
      ? `${runtime.kind} ${runtime.name}`
      : 'echo';
