import type { Coordinator } from '../../application/ports/coordinator.js';
import type { Database } from './database.js';
import type { LogTables } from './log-tables.js';
import type { OwnerRow, OwnerTable } from './owners/owner-table.js';
import type { BlockTable } from './traces/block-table.js';

/** `lock` keeps servers and other commands out. `change` does that too, and alone may write. */
export type Access = 'read' | 'lock' | 'change';

/** All the tables of one installation, in one kind of database. Each group is created when it is first asked for. */
export interface Backend {
  /** For messages. It holds no password. */
  readonly name: string;
  /** Whether it had no tables when it was opened. */
  readonly wasBlank: boolean;
  /** Resolves, to the cause, if another process has taken the lock, or had it for a while. */
  readonly lockLost?: Promise<string>;

  /** For a database that several nodes may share. It is of use once the log has been asked for. */
  readonly coordinator?: Coordinator;

  log(): Promise<Database<LogTables>>;
  /** `mustExist` is for an installation that may have given out tasks already. */
  owners(installationId: string, mustExist: boolean): Promise<OwnerTable>;
  ownerRows(installationId: string): AsyncIterable<readonly OwnerRow[]>;
  traces(installationId: string): Promise<BlockTable>;
  /** False if their tables have been deleted, which does no harm. */
  hasTraces(): boolean;

  /** The free space on its disk, where the gateway can see that. */
  readonly freeBytes?: () => number;

  /** Leaves no copy of a slot's earlier contents in the database's own files. */
  scrubSlots(): Promise<void>;
  /** Before they are opened. */
  dropOwnersAndTraces(): Promise<void>;
  close(): Promise<void>;
}
