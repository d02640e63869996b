import type { ModelRuntime } from '../../domain/deployment/deployment.js';
import type { ModelEndpoint, Runtimes } from '../ports/agent-runtime.js';
import type { Memo } from '../projections/memo.js';
import type { Conversations } from './conversations.js';
import type { DiskRoom } from './disk-room.js';
import type { Eraser } from './eraser.js';
import type { Receipts } from './receipts.js';

export interface ConversationServices {
  readonly runtimes: Runtimes;
  readonly modelEndpoints: Memo<ModelRuntime, ModelEndpoint>;
  readonly conversations: Conversations;
  readonly receipts: Receipts;
  readonly eraser: Eraser;
  readonly turnTimeoutMs: number;
  readonly diskRoom: DiskRoom;
}
