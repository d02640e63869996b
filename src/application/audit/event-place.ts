import { tenantAccess, type Scope } from '../../domain/access/access.js';
import type { Envelope } from '../history/envelope.js';

type Event = Pick<Envelope, 'stream' | 'type' | 'data'>;

const GUID_LENGTH = 36;
const ACCESS = `${tenantAccess.kind}-`;

/** Their subject is gone afterwards, though a member or a connection may come back under the same id. */
const ENDINGS = new Set([
  ...['AgentRemoved', 'AssetRemoved', 'ConnectionRemoved', 'DeploymentRemoved', 'MemberRemoved'],
  ...['FolderDeleted', 'RoleDeleted', 'TokenRevoked', 'ClientSecretRevoked'],
  ...['GroupUnmapped', 'UserConnectionDetached', 'ConsentWithdrawn', 'RelayRevoked'],
]);

export const isEnding = ({ type }: Pick<Event, 'type'>): boolean => ENDINGS.has(type);

/** Whose membership the event changes, if it changes any. */
export const membershipOf = ({ stream, data }: Event): Scope | undefined =>
  typeof data.scope === 'string' && stream.startsWith(ACCESS) ? (data.scope as Scope) : undefined;

/** What the event changes. Someone's roles in one folder are another thing than their roles in the next. */
export function thingOf(event: Event, subjectId: string): string {
  const scope = membershipOf(event);
  return scope === undefined ? subjectId : `${subjectId} ${scope}`;
}

/** For an event in one of a tenant's own streams: the one folder that it concerns, if there is one. */
export function folderNamedIn(event: Envelope): string | undefined {
  const scope = membershipOf(event);
  if (scope !== undefined) return scope === 'tenant' ? undefined : scope;
  if (event.type.startsWith('Folder') && event.stream.startsWith(ACCESS)) return event.entity.id;
  return typeof event.data.folderKey === 'string' ? event.data.folderKey : undefined;
}

/** The folder in whose history the event belongs. It is empty for the rest of a tenant's, and for the installation's. */
export function folderOf(event: Envelope, tenantId: string): string {
  return event.stream.endsWith(tenantId) ? (folderNamedIn(event) ?? '') : event.stream.slice(-GUID_LENGTH);
}
