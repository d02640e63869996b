import type { Database, Statement } from '../database.js';

/** What stands for an id in a block's rows and terms. */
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
  /** With spaces between them. */
  readonly terms: string;
}

export interface BlockSearch {
  /** A block must have one term of each list. */
  readonly terms: readonly (readonly Code[])[];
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

export interface TraceTables {
  trace_blocks: { id: number; earliest: number; latest: number; rows: string };
  trace_runs: { id: number; earliest: number; latest: number };
}

/**
 * A row and three index entries for each trace would cost a fifth of the call itself. So a row holds a block of traces,
 * and an inverted index, which each database has in its own form, says which blocks have a given agent, caller or trace id.
 */
export interface BlockTable {
  readonly codes: Codes;
  readonly writer: Database<TraceTables>;
  /** For searches, which must not hold up writes. */
  reader(): Database<TraceTables>;

  /** Widens the blocks' runs too. */
  insert(blocks: readonly Block[]): Promise<void>;
  /** The highest id first. */
  search(search: BlockSearch): Promise<FoundBlock[]>;
  /** Selects `bytes`. */
  readonly bytesInUse: Statement;
  remove(ids: readonly number[]): Statement[];
  close(): Promise<void>;
}
