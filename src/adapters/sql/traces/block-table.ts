import type { Database, Statement } from '../database.js';
import type { Sought, Term } from './trace-terms.js';

/** What stands for an id in a block's rows, and in rollups. */
export type Code = string | number;

export interface Codes {
  codeFor(name: string | null): Code;
  /** Undefined if no trace has the name. */
  find(name: string): Code | undefined;
  nameOf(code: Code): string | null;
}

/** A run holds the times of this many consecutive blocks, which narrows a search by time. */
export const BLOCKS_PER_RUN = 256;

export interface Block {
  readonly earliest: number;
  readonly latest: number;
  /** JSON, as bytes, which the garbage collector need not move while the block waits. */
  readonly rows: Buffer;
  readonly terms: readonly Term[];
}

export interface BlockSearch extends Sought {
  readonly lowestId: number;
  readonly highestId: number;
  readonly from: number;
  readonly to: number;
  readonly limit: number;
}

export interface FoundBlock {
  readonly id: number;
  readonly rows: string;
}

/** So many calls to an agent, in one minute since 1970, that took about as long as each other. */
export type Rollup = readonly [
  minute: number,
  agent: Code,
  bucket: number,
  tenant: Code,
  folder: Code,
  calls: number,
  failures: number,
];

export interface TraceTables {
  trace_blocks: { id: number; earliest: number; latest: number; rows: string };
  trace_runs: { id: number; earliest: number; latest: number };
  trace_rollups: { minute: number };
}

/**
 * A row and three index entries for each trace would cost a fifth of the call itself. So a row holds a block of traces,
 * and an inverted index, which each database has in its own form, says which blocks have a given term.
 */
export interface BlockTable {
  readonly codes: Codes;
  readonly writer: Database<TraceTables>;
  /** Reads hold up neither writes nor calls, and a long sum holds up no search. */
  reader(purpose: 'searches' | 'statistics'): Pick<Database<TraceTables>, 'read'>;

  /** Widens the blocks' runs, and adds the rollups to those that are stored. */
  insert(blocks: readonly Block[], rollups: readonly Rollup[]): Promise<void>;
  /** The highest id first. */
  search(search: BlockSearch): Promise<FoundBlock[]>;
  /** Selects `bytes`. */
  readonly bytesInUse: Statement;
  remove(ids: readonly number[]): Statement[];
  removeRollups(beforeMinute: number): Statement[];
  close(): Promise<void>;
}
