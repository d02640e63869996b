import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export const CONVERSATION_SERVICES = [] as const;

export function bindConversations(wiring: Wiring<Parts>): void {}
