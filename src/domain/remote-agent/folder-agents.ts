import * as E from 'fp-ts/lib/Either.js';
import type { Aggregate, Decision } from '../aggregate.js';
import { Catalog } from '../catalog.js';
import { nameKey, type AgentId } from '../names.js';
import { evolveAgent, type AgentEvent, type RemoteAgent } from './remote-agent.js';

/** The remote agents of one folder. Each agent decides for itself; the folder adds only uniqueness. */
export interface FolderAgents {
  readonly byId: Catalog<AgentId, RemoteAgent>;
  readonly bySlug: Map<string, RemoteAgent>;
  readonly idByName: Map<string, AgentId>;
}

export const folderAgents: Aggregate<FolderAgents, AgentEvent> = {
  kind: 'agents',
  schemaVersions: {
    AgentRegistered: 1,
    AgentRenamed: 1,
    DescriptionChanged: 1,
    CardReplaced: 1,
    CardRefreshed: 1,
    EndpointOverridden: 1,
    HeadersChanged: 1,
    AgentSwitchedOn: 1,
    AgentSwitchedOff: 1,
    TaskPrivacyChanged: 1,
    PushNotificationsChanged: 1,
    ExtraMethodsChanged: 1,
    TimeoutsChanged: 1,
    AgentRemoved: 1,
  },
  initial: () => ({ byId: new Catalog(), bySlug: new Map(), idByName: new Map() }),
  evolve({ byId, bySlug, idByName }, event, stamp) {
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
  (decide: Decision<FolderAgents, AgentEvent>): Decision<FolderAgents, AgentEvent> =>
  (folder) =>
    E.flatMap(decide(folder), (events) => {
      for (const event of events) {
        if ('slug' in event && folder.bySlug.has(event.slug)) return E.left({ type: 'SlugTaken' });
        const holder = 'name' in event ? folder.idByName.get(nameKey(event.name)) : undefined;
        if (holder !== undefined && holder !== event.subject) return E.left({ type: 'NameTaken', what: 'agent' });
      }
      return E.right(events);
    });

export const onAgent =
  (id: AgentId, decide: Decision<RemoteAgent, AgentEvent>): Decision<FolderAgents, AgentEvent> =>
  ({ byId }) => {
    const agent = byId.get(id);
    return agent ? decide(agent) : E.left({ type: 'AgentNotFound' });
  };

/** For a command that did I/O on the strength of the revision it read. */
export const unlessChangedSince =
  (read: RemoteAgent, decide: Decision<RemoteAgent, AgentEvent>): Decision<RemoteAgent, AgentEvent> =>
  (agent) =>
    agent.revision === read.revision ? decide(agent) : E.left({ type: 'ChangedMeanwhile' });

/** For a command whose sender named the revision they saw. */
export const ifRevisionIs =
  (expected: number | undefined, decide: Decision<RemoteAgent, AgentEvent>): Decision<RemoteAgent, AgentEvent> =>
  (agent) =>
    expected === undefined || expected === agent.revision
      ? decide(agent)
      : E.left({ type: 'StaleRevision', current: agent.revision });
