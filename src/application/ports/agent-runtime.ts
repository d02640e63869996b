import type { Message, Part } from '../../domain/a2a/model.js';
import type { IdentityKind } from '../../domain/aggregate.js';
import type { Secret } from '../../domain/secret.js';

export type Piece = string | Part;

/** A remote agent, as its card describes it. */
export interface ToolOffer {
  /** Its slug. */
  readonly name: string;
  readonly description: string;
}

export interface ToolResult {
  /** After `input-required`, the next call to the same tool answers it. For `failed`, the parts say why. */
  readonly outcome: 'completed' | 'input-required' | 'failed';
  readonly parts: readonly Part[];
}

export interface Tools {
  offers(): Promise<readonly ToolOffer[]>;
  /** How many more calls the turn may make. Any beyond that fail. */
  readonly callsLeft: number;
  /** Calls the agent as the person in the conversation. It rejects only if the turn has ended. */
  call(name: string, parts: readonly Part[]): Promise<ToolResult>;
}

/** One message to answer. */
export interface TurnRequest {
  readonly deployment: { readonly id: string; readonly name: string; readonly version: string };
  readonly folderKey: string;
  /** `organization/tenant` */
  readonly tenant: string;
  readonly taskId: string;
  readonly contextId: string;
  readonly caller: { readonly id: string; readonly name: string; readonly kind: IdentityKind };
  readonly message: Message;
  /** The earlier messages that fit the deployment's window, oldest first. */
  history(): Promise<readonly Message[]>;
  readonly tools: Tools;
  /** To be sent with any request that is made for this turn: they carry its trace and the loop marker. */
  readonly headers: Readonly<Record<string, string>>;
  /** Aborted when the turn is canceled, runs out of time or is ended for any other cause. */
  readonly signal: AbortSignal;
  /** Adds to the reply. Strings that follow one another are joined into one text part. */
  say(piece: Piece): void;
}

/** `problem` is stored and shown to the caller, so it names no host and quotes nobody. `detail` is for the trace. */
export interface TurnFault {
  readonly problem: string;
  readonly detail?: string;
  /** The message itself is at fault, and is left out of the history of later turns. */
  readonly wasRefused?: true | undefined;
}

/** Resolves when the reply is complete, or to why it is not. */
export type AgentRuntime = (turn: TurnRequest) => Promise<TurnFault | undefined>;

/** One that runs in the operator's own systems. Only these are given the caller's token. */
export type TrustedRuntime = (turn: TurnRequest, token: Secret) => Promise<TurnFault | undefined>;

export interface ModelEndpoint {
  readonly baseUrl: URL;
  readonly model: string;
  readonly apiKey: Secret | undefined;
  readonly instructions: string;
}

export interface Runtimes {
  readonly echo: AgentRuntime;
  readonly openai: (endpoint: ModelEndpoint) => AgentRuntime;
  /** By the names that deployments know them by. */
  readonly service: ReadonlyMap<string, TrustedRuntime>;
  readonly function: ReadonlyMap<string, TrustedRuntime>;
}
