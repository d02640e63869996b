import type { Ids, TaskState } from '../a2a/model.js';
import type { Aggregate, Stamp } from '../aggregate.js';
import type { AgentId, DeploymentId, FolderKey, IdentityId, Instant } from '../names.js';
import type { Sealed } from '../secret.js';

/** A message, sealed beside the log. `size` lets a reader make room before it opens one. */
export interface Content {
  readonly value: Sealed;
  /** A large one is sealed in pieces, and these follow the first. */
  readonly rest?: readonly Sealed[] | undefined;
  readonly size: number;
}

/** Where a conversation stands with its tools: each one's context, and its task if that is waiting for input. */
export type Threads = Readonly<Partial<Record<AgentId, Ids>>>;

/** How a turn ended. `problem` is in the gateway's own words, and holds nothing that anyone said. */
export type Ending =
  | { readonly type: 'ReplyGiven'; readonly reply: Content; readonly threads?: Threads | undefined }
  | {
      readonly type: 'TurnFailed';
      readonly problem: string;
      /** The runtime would not take the message, so it is not given it again. */
      readonly wasRefused?: true | undefined;
      readonly threads?: Threads | undefined;
    }
  | { readonly type: 'ConversationCanceled' };

export interface Opening {
  /** It is the `messageId` of the reply too. */
  readonly turnId: string;
  readonly message: Content;
  readonly deploymentRevision: number;
  /** The node that runs it, on a store that several may share. */
  readonly nodeId?: string | undefined;
}

export interface Turn extends Opening {
  readonly at: Instant;
  readonly ending?: Ending & { readonly at: Instant };
}

export interface Parties {
  readonly folderKey: FolderKey;
  readonly deploymentId: DeploymentId;
  readonly ownerId: IdentityId;
  readonly contextId: string;
}

export type ErasureReason = 'ordered' | 'retention' | 'deployment removed';

/** The subject is the id of the conversation's task. */
export type ConversationEvent = { readonly subject: string } & (
  | ({ readonly type: 'ConversationStarted' } & Parties & Opening)
  | ({ readonly type: 'MessageReceived' } & Opening)
  | Ending
  | { readonly type: 'ConversationErased'; readonly reason: ErasureReason }
);

export interface Conversation {
  /** Undefined until it has started. */
  parties: Parties | undefined;
  readonly turns: Turn[];
  threads: Threads;
  closed: { readonly by: 'cancel' | 'erasure'; readonly at: Instant } | undefined;
}

/** The state of the task after each type of event. */
export const STATE_AFTER = {
  ConversationStarted: 'working',
  MessageReceived: 'working',
  ReplyGiven: 'input-required',
  TurnFailed: 'failed',
  ConversationCanceled: 'canceled',
  ConversationErased: 'erased',
} as const satisfies Record<ConversationEvent['type'], TaskState | 'erased'>;

/** A turn that has no ending is under way, or was interrupted. */
export function openTurnOf({ turns }: Conversation): Turn | undefined {
  const last = turns.at(-1);
  return last?.ending ? undefined : last;
}

export function lastActiveAt({ turns, closed }: Conversation): Instant | undefined {
  const last = turns.at(-1);
  return closed?.at ?? last?.ending?.at ?? last?.at;
}

function evolve(state: Conversation, event: ConversationEvent, { at }: Stamp): void {
  if ('turnId' in event) {
    if (event.type === 'ConversationStarted') {
      const { folderKey, deploymentId, ownerId, contextId } = event;
      state.parties = { folderKey, deploymentId, ownerId, contextId };
    }
    state.turns.push({
      turnId: event.turnId,
      message: event.message,
      deploymentRevision: event.deploymentRevision,
      nodeId: event.nodeId,
      at,
    });
    return;
  }
  if (event.type === 'ConversationErased') return void (state.closed = { by: 'erasure', at });

  const open = openTurnOf(state);
  if (open) state.turns[state.turns.length - 1] = { ...open, ending: { ...event, at } };
  if (event.type === 'ConversationCanceled') state.closed = { by: 'cancel', at };
  else if (event.threads) state.threads = { ...state.threads, ...event.threads };
}

export const conversation: Aggregate<Conversation, ConversationEvent> = {
  kind: 'conversation',
  schemaVersions: {
    ConversationStarted: 1,
    MessageReceived: 1,
    ReplyGiven: 1,
    TurnFailed: 1,
    ConversationCanceled: 1,
    ConversationErased: 1,
  },
  initial: () => ({ parties: undefined, turns: [], threads: {}, closed: undefined }),
  evolve,
};

const PREFIX = `${conversation.kind}-`;

export const streamOf = (taskId: string): string => PREFIX + taskId;
export const taskIdIn = (stream: string): string => stream.slice(PREFIX.length);

/** There is no bound to how many of these streams there are, so nothing may keep a list of them in memory. */
export const isConversation = (stream: string): boolean => stream.startsWith(PREFIX);
