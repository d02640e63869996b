import type { Runtimes } from '../ports/agent-runtime.js';

export interface ConversationServices {
  readonly runtimes: Runtimes;
}
