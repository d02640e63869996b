import {
  conversation,
  streamOf,
  type Conversation,
  type ConversationEvent,
} from '../../domain/conversation/conversation.js';
import { LiveStream, type StreamServices } from '../history/live-stream.js';
import type { Outcome } from './conversations.js';

export class LiveConversation extends LiveStream<Conversation, ConversationEvent> {
  users = 0;
  wasLoaded = false;
  /** Undefined once the state is known to be the store's. */
  loading: Outcome<unknown> | undefined;
  /** A commit that failed may land all the same, so the state is read again before its next use. */
  isInDoubt = false;
  /** The turn whose node has been found to be gone. */
  orphan: string | undefined;

  constructor(
    readonly taskId: string,
    services: StreamServices,
  ) {
    super(streamOf(taskId), conversation, services);
  }
}
