export interface ConversationServices {}
