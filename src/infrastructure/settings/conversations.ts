export const CONVERSATION_SETTINGS = {};
