import type { ModelRuntime } from '../../domain/deployment/deployment.js';
import type { ModelEndpoint, Runtimes } from '../ports/agent-runtime.js';
import type { Memo } from '../projections/memo.js';
import type { Conversations } from './conversations.js';
import type { Eraser } from './eraser.js';
import type { Receipts } from './receipts.js';

export interface ConversationServices {
  readonly runtimes: Runtimes;
  readonly modelEndpoints: Memo<ModelRuntime, ModelEndpoint>;
  readonly conversations: Conversations;
  readonly receipts: Receipts;
  readonly eraser: Eraser;
  readonly turnTimeoutMs: number;
  /** As the disk fills, new conversations stop first and then messages, so that a token can still be revoked. */
  readonly hasRoomFor: (what: 'conversation' | 'message') => boolean;
}
