import type { Follower } from '../audit/follower.js';
import type { ConversationIndex } from '../ports/conversation-index.js';
import type { EventStore } from '../ports/event-store.js';
import type { FollowerStore } from '../ports/follower-store.js';
import type { KeyRing } from '../ports/key-ring.js';
import type { Journals } from './journals.js';
import type { SealedValues } from './sealed-values.js';

/** The log, and what is kept beside it. */
export interface HistoryServices {
  readonly keys: KeyRing;
  readonly eventStore: EventStore;
  readonly followerStore: FollowerStore;
  readonly conversationIndex: ConversationIndex;
  readonly follower: Follower;
  readonly journals: Journals;
  readonly sealed: SealedValues;
}
