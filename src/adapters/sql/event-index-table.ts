import type { ColumnTypes } from './log-tables.js';

export interface EventIndexTables {
  event_index: {
    sequence: number;
    tenant_id: string;
    folder_key: string;
    stream: string;
    revision: number;
    type: string;
    at: number;
    actor_id: string;
    subject_id: string;
  };
}

/**
 * Within a tenant, a search goes by the first of these whose columns it gives, and so reads no more rows than it returns. The exception
 * is one subject's events, which are few enough to be sifted.
 */
export const SEARCHES: readonly (readonly string[])[] = [
  ['subject_id'],
  ['folder_key', 'actor_id', 'type'],
  ['folder_key', 'actor_id'],
  ['folder_key', 'type'],
  ['folder_key'],
  ['actor_id', 'type'],
  ['actor_id'],
  ['type'],
  [],
];

const indexOn = (columns: readonly string[]): string =>
  `CREATE INDEX event_index_by_${[...columns, 'time'].join('_')}
     ON event_index (${['tenant_id', ...columns, 'at', 'sequence'].join(', ')});`;

export const eventIndexTable = ({ integer, key }: ColumnTypes): string =>
  `CREATE TABLE event_index (
     sequence ${integer} PRIMARY KEY, tenant_id ${key} NOT NULL, folder_key ${key} NOT NULL, stream TEXT NOT NULL,
     revision ${integer} NOT NULL, type ${key} NOT NULL, at ${integer} NOT NULL, actor_id ${key} NOT NULL,
     subject_id ${key} NOT NULL);
   ${SEARCHES.map(indexOn).join('\n')}`;
