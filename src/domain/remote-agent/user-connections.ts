import * as E from 'fp-ts/lib/Either.js';
import type { Decision } from '../aggregate.js';
import { approve, type Editor } from '../credentials/approval.js';
import type { ConnectionId, ConnectionUse } from '../credentials/connection.js';
import type { AgentId, IdentityId } from '../names.js';
import type { FolderAgents, FolderEvent } from './folder-agents.js';
import { credentialDestinations, type RemoteAgent } from './remote-agent.js';

/** One identity's own connection for one agent. It is an entity of its own, so attaching does not revise the agent. */
export interface Attachment {
  readonly id: string;
  readonly identityId: IdentityId;
  readonly connection: ConnectionUse;
}

interface Concerning {
  readonly subject: string;
  readonly agentId: AgentId;
  readonly identityId: IdentityId;
}

export type AttachmentEvent =
  | ({ readonly type: 'UserConnectionAttached'; readonly connection: ConnectionUse } & Concerning)
  | ({ readonly type: 'UserConnectionDetached'; readonly reason: 'asked' | 'agent moved' } & Concerning);

export const attachmentOf = (folder: FolderAgents, agentId: AgentId, who: IdentityId): Attachment | undefined =>
  folder.attachments.get(agentId)?.get(who);

export const attachmentsOf = (folder: FolderAgents, agentId: AgentId): Attachment[] =>
  folder.attachments.get(agentId)?.values() ?? [];

export const detachment = (
  agentId: AgentId,
  { id, identityId }: Attachment,
  reason: 'asked' | 'agent moved',
): AttachmentEvent => ({ type: 'UserConnectionDetached', subject: id, agentId, identityId, reason });

/** An identity attaches a connection only to itself, and for the destinations that the agent has now. */
export const attachConnection =
  (folder: FolderAgents, newId: string, id: ConnectionId, editor: Editor): Decision<RemoteAgent, FolderEvent> =>
  (agent) =>
    E.map((approvals: ConnectionUse['approvals']): AttachmentEvent[] => {
      const [before, connection] = [attachmentOf(folder, agent.id, editor.id), { id, approvals }];
      if (JSON.stringify(connection) === JSON.stringify(before?.connection)) return [];
      const concerning = { subject: before?.id ?? newId, agentId: agent.id, identityId: editor.id };
      return [{ type: 'UserConnectionAttached', ...concerning, connection }];
    })(approve(editor, [{ connection: id }], credentialDestinations(agent)));

export const detachConnection =
  (folder: FolderAgents, who: IdentityId): Decision<RemoteAgent, FolderEvent> =>
  ({ id }) => {
    const attachment = attachmentOf(folder, id, who);
    return E.right(attachment ? [detachment(id, attachment, 'asked')] : []);
  };
