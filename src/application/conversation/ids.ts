import type { Parties } from '../../domain/conversation/conversation.js';
import { newId, sha256 } from '../effects.js';

const TIMED = /^[\da-f]{8}-[\da-f]{4}-7/;
const TASK_ID = /^[\da-f]{8}-[\da-f]{4}-8[\da-f]{3}-a[\da-f]{3}-[\da-f]{12}$/;

/** A UUID of version 7. It begins with the time, so new rows of an index lie together and are written together. */
export function newTimedId(now: number): string {
  const time = now.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${newId().slice(15)}`;
}

/**
 * A task's id follows from who holds the conversation, with whom, and in which context, so no index is needed to find
 * it, and one caller's contextId can never name another's. `generation` counts the closed tasks of that context.
 */
export function taskIdOf({ ownerId, deploymentId, contextId }: Parties, generation: number): string {
  const hash = sha256(`${ownerId} ${deploymentId} ${generation} ${JSON.stringify(contextId)}`);
  const start = TIMED.test(contextId) ? contextId.slice(0, 13) : `${hash.slice(18, 26)}-${hash.slice(26, 30)}`;
  return `${start}-8${hash.slice(0, 3)}-a${hash.slice(3, 6)}-${hash.slice(6, 18)}`;
}

/** Nothing else is looked for in the store. */
export const isTaskId = (text: string): boolean => TASK_ID.test(text);
