import type { Access, Backend } from '../../adapters/sql/backend.js';
import { SqlTaskOwners } from '../../adapters/sql/owners/sql-task-owners.js';
import { SqlConversationIndex } from '../../adapters/sql/sql-conversation-index.js';
import { SqlEventStore } from '../../adapters/sql/sql-event-store.js';
import { SqlFollowerStore } from '../../adapters/sql/sql-follower-store.js';
import { SqlSealedStore } from '../../adapters/sql/sql-sealed-store.js';
import { SqlTraceStore } from '../../adapters/sql/traces/sql-trace-store.js';
import { messageOf } from '../../application/effects.js';
import type { EventStore } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import type { StorePorts } from '../library/adapters.js';
import type { Settings } from '../settings/settings.js';
import type { StoreUrl } from '../settings/types.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export interface StoreParts extends StorePorts {
  readonly backend: Backend;
}

/**
 * `create` is `change` that also takes a place where there is nothing yet. `serve` is the same for a server, which may
 * share PostgreSQL with other nodes.
 */
export type StoreAccess = Access | 'create' | 'serve';

export const mayCreate = (access: StoreAccess) => access === 'create' || access === 'serve';

async function openBackend({ database, dataDir, minFreeBytes }: Settings, wanted: StoreAccess): Promise<Backend> {
  const access = mayCreate(wanted) ? 'change' : wanted;
  const nothingIn = (place: string) => new StartupError(`There is no Gatehouse data in ${place}`);
  if (!database) {
    const { holdsInstallation, openSqlite } = await import('../../adapters/sql/sqlite/sqlite-backend.js');
    if (!mayCreate(wanted) && !holdsInstallation(dataDir)) throw nothingIn(dataDir);
    return openSqlite(dataDir, access, minFreeBytes);
  }
  const { openPostgres } = await import('../../adapters/sql/postgres/postgres-backend.js');
  const backend = await openPostgres(database.url.reveal(), database.shown, access, { isNode: wanted === 'serve' });
  if (mayCreate(wanted) || !backend.wasBlank) return backend;
  await backend.close();
  throw nothingIn(database.shown);
}

async function openEventStoreDb(wiring: Wiring<Parts>, { url, shown }: StoreUrl): Promise<EventStore> {
  const { EsdbEventStore } = await import('../../adapters/eventstoredb/esdb-event-store.js');
  // Asked for late, so that a start that is refused has made no tables.
  const put: SealedStore['put'] = async (values) => (await wiring.get(['sealedStore'])).sealedStore.put(values);
  try {
    const store = wiring.closing(new EsdbEventStore(url.reveal(), { put }));
    await store.head();
    return store;
  } catch (error) {
    throw new StartupError(`Cannot open ${shown}: ${messageOf(error)}`);
  }
}

export function bindStores(wiring: Wiring<Parts>, settings: Settings, access: StoreAccess): void {
  const { eventStore: esdb, traceRetention: retentionMs, traceMaxBytes: maxBytes } = settings;
  wiring
    .bind('backend', [], async () => wiring.closing(await openBackend(settings, access)))
    .bind('eventStore', ['backend'], async ({ backend }) =>
      esdb ? openEventStoreDb(wiring, esdb) : new SqlEventStore(await backend.log()),
    )
    .bind('sealedStore', ['backend'], async ({ backend }) => new SqlSealedStore(await backend.log()))
    .bind('followerStore', ['backend'], async ({ backend }) => new SqlFollowerStore(await backend.log()))
    .bind('conversationIndex', ['backend'], async ({ backend }) => new SqlConversationIndex(await backend.log()))
    .bind('taskOwners', ['backend', 'keys', 'eventStore'], async ({ backend, keys, eventStore }) => {
      const isUsed = (await eventStore.head()) !== undefined;
      return wiring.closing(new SqlTaskOwners(await backend.owners(keys.installationId, isUsed)));
    })
    .bind('traceStore', ['backend', 'keys', 'now'], async ({ backend, keys, now }) =>
      wiring.closing(new SqlTraceStore(await backend.traces(keys.installationId), { retentionMs, maxBytes, now })),
    );
}
