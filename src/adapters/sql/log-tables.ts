import type { Generated } from 'kysely';
import type { ConversationRow } from '../../application/ports/conversation-index.js';
import { eventIndexTable, type EventIndexTables } from './event-index-table.js';

export interface LogTables extends EventIndexTables {
  events: {
    position: Generated<number>;
    stream: string;
    revision: number;
    id: string;
    text: string;
    hash: string;
    mac: string;
    key_id: string;
  };
  sealed_values: { id: string; owner: string; bytes: Uint8Array };
  slots: { name: string; bytes: Uint8Array };
  /** One row at most. */
  bookmark: { id: 1; turn: number; text: string };
  checkpoints: { turn: number; text: string };
  conversations: {
    task_id: string;
    deployment_id: string;
    owner_id: string;
    started_at: number;
    state: ConversationRow['state'];
    updated_at: number;
  };
}

/** What each database calls the types that they do not share. */
export interface ColumnTypes {
  /** A key that counts up by itself. */
  readonly serial: string;
  readonly integer: string;
  /** Text that is compared byte by byte. */
  readonly key: string;
  readonly bytes: string;
}

/** Entry n takes the tables from format n to format n + 1. */
export const logMigrations = (types: ColumnTypes, { serial, integer, key, bytes } = types): string[] => [
  `CREATE TABLE events (
     position ${serial}, stream ${key} NOT NULL, revision ${integer} NOT NULL, id TEXT NOT NULL,
     text TEXT NOT NULL, hash TEXT NOT NULL, mac TEXT NOT NULL, key_id TEXT NOT NULL,
     UNIQUE (stream, revision));
   CREATE TABLE sealed_values (id ${key} PRIMARY KEY, owner ${key} NOT NULL, bytes ${bytes} NOT NULL);
   CREATE INDEX sealed_values_by_owner ON sealed_values (owner);
   CREATE TABLE slots (name ${key} PRIMARY KEY, bytes ${bytes} NOT NULL);
   CREATE TABLE bookmark (id ${integer} PRIMARY KEY, turn ${integer} NOT NULL, text TEXT NOT NULL);
   CREATE TABLE checkpoints (turn ${integer} PRIMARY KEY, text TEXT NOT NULL);
   CREATE TABLE conversations (
     task_id ${key} PRIMARY KEY, deployment_id ${key} NOT NULL, owner_id ${key} NOT NULL,
     started_at ${integer} NOT NULL, state TEXT NOT NULL, updated_at ${integer} NOT NULL);
   CREATE INDEX conversations_by_owner ON conversations (deployment_id, owner_id, updated_at, task_id);
   CREATE INDEX conversations_by_time ON conversations (updated_at);
   ${eventIndexTable(types)}`,
];
