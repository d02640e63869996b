import type { Generated } from 'kysely';

export interface LogTables {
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
}
