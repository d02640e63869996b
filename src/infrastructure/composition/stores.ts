import { existsSync } from 'node:fs';
import type { Database } from '../../adapters/sql/database.js';
import type { LogTables } from '../../adapters/sql/log-tables.js';
import { SqlEventStore } from '../../adapters/sql/sql-event-store.js';
import { SqlSealedStore } from '../../adapters/sql/sql-sealed-store.js';
import { openLogFile } from '../../adapters/sql/sqlite/log-file.js';
import { OwnerIndex } from '../../adapters/sql/sqlite/owner-index.js';
import { SqliteTaskOwners } from '../../adapters/sql/sqlite/sqlite-task-owners.js';
import { SqliteTraceStore } from '../../adapters/sql/sqlite/sqlite-trace-store.js';
import { createJournals } from '../../application/history/journals.js';
import { SealedValues } from '../../application/history/sealed-values.js';
import type { EventStore } from '../../application/ports/event-store.js';
import type { SealedStore } from '../../application/ports/sealed-store.js';
import type { TraceStore } from '../../application/ports/trace-store.js';
import { openDataDirectory, type DataDirectory } from '../data-directory.js';
import { masterKeyFrom } from '../keys/master-key.js';
import { openKeyRing } from '../keys/open-key-ring.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../startup-error.js';
import type { Wiring } from '../wiring.js';
import type { Parts } from './compose.js';

export interface StoreAdapters {
  readonly eventStore: EventStore;
  readonly sealedStore: SealedStore;
  readonly traceStore: TraceStore;
}

export interface StoreParts extends StoreAdapters {
  readonly dataDirectory: DataDirectory;
  readonly database: Database<LogTables>;
}

export const HISTORY_SERVICES = ['keys', 'journals', 'sealed'] as const;

export function bindStores(wiring: Wiring<Parts>, settings: Settings, hasOwnLog: boolean): void {
  wiring
    .bind('dataDirectory', [], () => wiring.closing(openDataDirectory(settings.dataDir)))
    .bind('database', ['dataDirectory'], ({ dataDirectory }) => wiring.closing(openLogFile(dataDirectory.events)))
    .bind('eventStore', ['database'], ({ database }) => new SqlEventStore(database))
    .bind('sealedStore', ['database'], ({ database }) => new SqlSealedStore(database))
    .bind('journals', ['eventStore', 'keys', 'now'], ({ eventStore, keys, now }) =>
      createJournals(eventStore, keys, now),
    )
    .bind('sealed', ['sealedStore', 'keys'], ({ sealedStore, keys }) => new SealedValues(sealedStore, keys))
    .bind('keys', ['sealedStore', 'eventStore'], async ({ sealedStore, eventStore }) => {
      const file = hasOwnLog ? (await wiring.get(['dataDirectory'])).dataDirectory.masterKey : undefined;
      return openKeyRing(sealedStore, eventStore, masterKeyFrom(settings.masterKey, file));
    })
    .bind(
      'taskOwners',
      ['dataDirectory', 'keys', 'eventStore'],
      async ({ dataDirectory: { tasks }, keys, eventStore }) => {
        if (!existsSync(tasks) && (await eventStore.head()) !== undefined) {
          throw new StartupError(
            `${tasks} is missing, and without it callers could enter each other's contexts. ` +
              'Restore it, or create it empty to go on without the owners of past tasks',
          );
        }
        return wiring.closing(new SqliteTaskOwners(new OwnerIndex(tasks, keys.installationId)));
      },
    )
    .bind('traceStore', ['dataDirectory', 'keys', 'now'], async ({ dataDirectory, keys: { installationId }, now }) => {
      const { traceRetention: retentionMs, traceMaxBytes: maxBytes, minFreeBytes } = settings;
      const file = { path: dataDirectory.traces, installationId, retentionMs, maxBytes, minFreeBytes, now };
      return wiring.closing(await SqliteTraceStore.open(file));
    });
}
