import { existsSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { pino } from 'pino';
import type { Database } from '../adapters/sql/database.js';
import type { LogTables } from '../adapters/sql/log-tables.js';
import { SqlEventStore } from '../adapters/sql/sql-event-store.js';
import { SqlSealedStore } from '../adapters/sql/sql-sealed-store.js';
import { openLogFile } from '../adapters/sql/sqlite/log-file.js';
import { OwnerIndex } from '../adapters/sql/sqlite/owner-index.js';
import { SqliteTaskOwners } from '../adapters/sql/sqlite/sqlite-task-owners.js';
import { SqliteTraceStore } from '../adapters/sql/sqlite/sqlite-trace-store.js';
import { GuardedDispatchers, systemResolver, type Resolver } from '../adapters/upstream/guarded-dispatchers.js';
import { HttpCardSource } from '../adapters/upstream/http-card-source.js';
import { UndiciUpstream } from '../adapters/upstream/undici-upstream.js';
import { OpenCalls } from '../application/call/open-calls.js';
import { createJournals } from '../application/history/journals.js';
import { SealedValues } from '../application/history/sealed-values.js';
import type { EventStore } from '../application/ports/event-store.js';
import type { SealedStore } from '../application/ports/sealed-store.js';
import type { TraceStore } from '../application/ports/trace-store.js';
import { AgentIndex } from '../application/projections/agent-index.js';
import { Directory } from '../application/projections/directory.js';
import { PreparedAgents } from '../application/projections/prepared-agents.js';
import type { Services } from '../application/services.js';
import { TraceRecorder } from '../application/traces/trace-recorder.js';
import { NetworkGuard } from '../domain/network/guard.js';
import { openDataDirectory, type DataDirectory } from './data-directory.js';
import { masterKeyFrom } from './keys/master-key.js';
import { openKeyRing } from './keys/open-key-ring.js';
import { limitsOf, type Settings } from './settings.js';
import { StartupError } from './startup-error.js';
import { Wiring } from './wiring.js';

/** The parts that an embedder or a test may replace. */
export interface Adapters extends Pick<Services, 'cardSource' | 'upstream' | 'taskOwners' | 'log' | 'now'> {
  readonly eventStore: EventStore;
  readonly sealedStore: SealedStore;
  readonly traceStore: TraceStore;
  readonly resolver: Resolver;
}

export interface Parts extends Services, Adapters {
  readonly dataDirectory: DataDirectory;
  readonly database: Database<LogTables>;
  readonly dispatchers: GuardedDispatchers;
}

function bindStores(wiring: Wiring<Parts>, settings: Settings, hasOwnLog: boolean): void {
  wiring
    .bind('dataDirectory', [], () => wiring.closing(openDataDirectory(settings.dataDir)))
    .bind('database', ['dataDirectory'], ({ dataDirectory }) => wiring.closing(openLogFile(dataDirectory.events)))
    .bind('eventStore', ['database'], ({ database }) => new SqlEventStore(database))
    .bind('sealedStore', ['database'], ({ database }) => new SqlSealedStore(database))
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

function bindNetwork(wiring: Wiring<Parts>, { allowPrivate, caFile }: Settings): void {
  const authorities = caFile === undefined ? undefined : [...rootCertificates, caFile];
  wiring
    .bind('resolver', [], () => systemResolver)
    .bind('guardOf', [], () => (tenant) => new NetworkGuard(allowPrivate, tenant))
    .bind('dispatchers', ['guardOf', 'resolver'], ({ guardOf, resolver }) =>
      wiring.closing(new GuardedDispatchers({ guardOf, resolve: resolver, authorities })),
    )
    .bind('upstream', ['dispatchers'], ({ dispatchers }) => wiring.closing(new UndiciUpstream(dispatchers)))
    .bind(
      'cardSource',
      ['dispatchers', 'limits'],
      ({ dispatchers, limits }) => new HttpCardSource(dispatchers, limits),
    );
}

function bindApplication(wiring: Wiring<Parts>): void {
  wiring
    .bind('journals', ['eventStore', 'keys', 'now'], ({ eventStore, keys, now }) =>
      createJournals(eventStore, keys, now),
    )
    .bind('sealed', ['sealedStore', 'keys'], ({ sealedStore, keys }) => new SealedValues(sealedStore, keys))
    .bind('directory', ['journals'], ({ journals }) => new Directory(journals))
    .bind('agentIndex', ['journals'], ({ journals }) => new AgentIndex(journals))
    .bind(
      'prepared',
      ['sealed', 'limits', 'publicUrl'],
      (each) => new PreparedAgents(each.sealed, each.limits, each.publicUrl),
    )
    .bind('traces', ['traceStore', 'log'], ({ traceStore, log }) => wiring.closing(new TraceRecorder(traceStore, log)))
    .bind('openCalls', ['journals', 'limits', 'now'], ({ journals, limits, now }) =>
      wiring.closing(new OpenCalls(journals, limits, now)),
    );
}

/** The composition root: the one place that knows which adapter stands behind each port. */
export function compose(settings: Settings, adapters: Partial<Adapters>, publicUrl: () => string): Wiring<Parts> {
  const wiring = new Wiring<Parts>();
  for (const name of Object.keys(adapters) as (keyof Adapters)[]) {
    const adapter = adapters[name];
    if (adapter) wiring.bind(name, [], () => adapter);
  }
  wiring
    .bind('limits', [], () => limitsOf(settings))
    .bind('publicUrl', [], () => publicUrl)
    .bind('now', [], () => () => Date.now())
    .bind('log', [], () => pino({ level: settings.logLevel, base: null }, process.stderr));
  bindStores(wiring, settings, adapters.sealedStore === undefined);
  bindNetwork(wiring, settings);
  bindApplication(wiring);
  return wiring;
}
