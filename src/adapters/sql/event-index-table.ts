import type { ColumnTypes } from './log-tables.js';

export interface EventIndexTables {
  event_index: {
    sequence: number;
    tenant_id: string;
    stream: string;
    revision: number;
    type: string;
    at: number;
    actor_id: string;
    subject_id: string;
  };
}

export const eventIndexTable = ({ integer, key }: ColumnTypes): string =>
  `CREATE TABLE event_index (
     sequence ${integer} PRIMARY KEY, tenant_id ${key} NOT NULL, stream TEXT NOT NULL, revision ${integer} NOT NULL,
     type ${key} NOT NULL, at ${integer} NOT NULL, actor_id ${key} NOT NULL, subject_id ${key} NOT NULL);
   CREATE INDEX event_index_by_time ON event_index (tenant_id, at, sequence);
   CREATE INDEX event_index_by_type ON event_index (tenant_id, type, at, sequence);
   CREATE INDEX event_index_by_actor ON event_index (tenant_id, actor_id, at, sequence);
   CREATE INDEX event_index_by_subject ON event_index (tenant_id, subject_id, at, sequence);`;
