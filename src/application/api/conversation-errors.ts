import type { ConversationFailure } from '../../domain/conversation/failures.js';
import type { ErrorTable } from './error-table.js';

export const CONVERSATION_ERRORS: ErrorTable<ConversationFailure> = {
  DeploymentNotFound: [404, 'The folder has no deployed agent with that id.'],
  ModelKeyWouldMove: [
    403,
    (f) =>
      `This would send the stored apiKey to ${f.destination}. Give the key again, or ask whoever set it or someone with Secrets.Send to make the change.`,
  ],
  ConsentMissing: [
    403,
    'This tool would use your own connection, and you have not allowed this deployment to. Run "gatehouse deployment allow".',
  ],
  ConversationBusy: [409, 'The conversation is busy with a turn. Wait for its reply, or cancel the task.'],
  TaskNotCancelable: [200, 'The task has been canceled already.', -32002],
  UnsupportedOperation: [200, (f) => `This is not supported: ${f.problem}.`, -32004],
  ExtendedCardNotConfigured: [200, 'The agent has no extended card.', -32007],
  ContentTypeNotSupported: [200, 'Send application/json, in UTF-8 and not compressed.', -32005],
  DiskNearlyFull: [503, "The gateway's disk is nearly full, so it has no room for this message. Tell its operator."],
};
