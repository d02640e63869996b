import * as E from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type AgentId, type IdentityId } from '../names.js';
import { newCallDestinations, newDestinations } from './moves.js';
import {
  credentialDestinations,
  evolveAgent,
  type AgentEvent,
  type Location,
  type RemoteAgent,
} from './remote-agent.js';
import { attachmentsOf, detachment, type Attachment, type AttachmentEvent } from './user-connections.js';

/** The remote agents of one folder. Each agent decides for itself; the folder adds only uniqueness. */
export interface FolderAgents {
  readonly byId: Catalog<AgentId, RemoteAgent>;
  readonly bySlug: Map<string, RemoteAgent>;
  readonly idByName: Map<string, AgentId>;
  readonly attachments: Map<AgentId, Catalog<IdentityId, Attachment>>;
}

export type FolderEvent = AgentEvent | AttachmentEvent;

function evolveAttachments({ attachments }: FolderAgents, event: AttachmentEvent): void {
  const { subject: id, agentId, identityId } = event;
  const ofAgent = attachments.get(agentId) ?? new Catalog();
  attachments.set(agentId, ofAgent);
  if (event.type === 'UserConnectionDetached') ofAgent.delete(identityId);
  else ofAgent.set(identityId, { id, identityId, connection: event.connection });
}

export const folderAgents: Aggregate<FolderAgents, FolderEvent> = {
  kind: 'agents',
  schemaVersions: {
    AgentRegistered: 1,
    AgentRenamed: 1,
    DescriptionChanged: 1,
    CardReplaced: 1,
    CardRefreshed: 1,
    EndpointOverridden: 1,
    RelayChanged: 1,
    HeadersChanged: 1,
    DefaultConnectionChanged: 1,
    AgentSwitchedOn: 1,
    AgentSwitchedOff: 1,
    TaskPrivacyChanged: 1,
    PushNotificationsChanged: 1,
    ExtraMethodsChanged: 1,
    TimeoutsChanged: 1,
    GuardrailsChanged: 1,
    RateLimitsChanged: 1,
    AgentRolledBack: 1,
    AgentRemoved: 1,
    UserConnectionAttached: 1,
    UserConnectionDetached: 1,
  },
  initial: () => ({ byId: new Catalog(), bySlug: new Map(), idByName: new Map(), attachments: new Map() }),
  evolve(folder, event, stamp) {
    if ('agentId' in event) return evolveAttachments(folder, event);
    const { byId, bySlug, idByName, attachments } = folder;
    if (event.type === 'AgentRemoved') attachments.delete(event.subject);
    const before = byId.get(event.subject);
    const after = evolveAgent(before, event, stamp);
    if (before) {
      byId.delete(before.id);
      bySlug.delete(before.slug);
      idByName.delete(nameKey(before.name));
    }
    if (after) {
      byId.set(after.id, after);
      bySlug.set(after.slug, after);
      idByName.set(nameKey(after.name), after.id);
    }
  },
};

/** Refuses the outcome of a decision if it would give two agents one slug or one name. */
export const keepingUnique =
  (decide: Decision<FolderAgents, FolderEvent>): Decision<FolderAgents, FolderEvent> =>
  (folder) =>
    E.flatMap(decide(folder), (events) => {
      for (const event of events) {
        if ('slug' in event && folder.bySlug.has(event.slug)) return E.left({ type: 'SlugTaken' });
        const holder = 'name' in event ? folder.idByName.get(nameKey(event.name)) : undefined;
        if (holder !== undefined && holder !== event.subject) return E.left({ type: 'NameTaken', what: 'agent' });
      }
      return E.right(events);
    });

/** Callers attached their connections for the destinations that the agent had, so a move detaches them first. */
function detachingOnMove(folder: FolderAgents, agent: RemoteAgent, events: readonly FolderEvent[]): FolderEvent[] {
  const after = events.reduce<Location>((location, event) => ({ ...location, ...event }), agent);
  const hasMoved =
    [...newCallDestinations(agent, after), ...newDestinations(agent, credentialDestinations(after))].length > 0;
  const attached = hasMoved ? attachmentsOf(folder, agent.id) : [];
  return [...attached.map((attachment) => detachment(agent.id, attachment, 'agent moved')), ...events];
}

export const onAgent =
  (id: AgentId, decide: Decision<RemoteAgent, FolderEvent>): Decision<FolderAgents, FolderEvent> =>
  (folder) => {
    const agent = folder.byId.get(id);
    if (!agent) return E.left({ type: 'AgentNotFound' });
    return E.map((events: readonly FolderEvent[]) => detachingOnMove(folder, agent, events))(decide(agent));
  };
