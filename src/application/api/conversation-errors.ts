import type { ConversationFailure } from '../../domain/conversation/failures.js';
import type { ErrorTable } from './error-table.js';

export const CONVERSATION_ERRORS: ErrorTable<ConversationFailure> = {};
