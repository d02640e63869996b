export type ConversationFailure = never;
