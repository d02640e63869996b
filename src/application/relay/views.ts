import { holds } from '../../domain/access/authorization.js';
import type { FolderKey } from '../../domain/names.js';
import type { Relay } from '../../domain/relay/relay.js';
import { instantOf } from '../effects.js';
import type { RelayLinks } from '../ports/relay-links.js';
import type { Principal } from '../projections/directory.js';

const seesAll = ({ tenant, actor }: Principal): boolean =>
  holds(tenant.access, actor.id, 'tenant', 'Tenant.Manage') || holds(tenant.access, actor.id, 'tenant', 'Audit.View');

/** Others learn only of the folders in which they could give the relay to an agent. */
function foldersShown(caller: Principal, { folderKeys }: Relay): FolderKey[] {
  const { access } = caller.tenant;
  const existing = folderKeys.filter((key) => access.folders.get(key));
  if (seesAll(caller)) return existing;
  const may = ['MCPServers.Create', 'MCPServers.Edit'] as const;
  return existing.filter((key) => may.some((permission) => holds(access, caller.actor.id, key, permission)));
}

export const isVisible = (caller: Principal, relay: Relay): boolean =>
  seesAll(caller) || foldersShown(caller, relay).length > 0;

export function relayView(links: RelayLinks, caller: Principal, relay: Relay) {
  const { id, name, revision, createdAt, updatedAt } = relay;
  const { clients, lastContactAt } = links.presenceOf(id);
  return {
    ...{ id, name, folderKeys: foldersShown(caller, relay) },
    ...{ isOnline: clients > 0, clients, lastContactAt: lastContactAt === undefined ? null : instantOf(lastContactAt) },
    ...{ revision, createdAt, updatedAt },
  };
}
