import { binaryEvent, type EventData, type Position, type RecordedEvent } from '@eventstore/db-client';
import type { LogPosition, StoredEvent } from '../../application/ports/event-store.js';
import { isObject } from '../../domain/json/parse.js';
import { EsdbError } from './problems.js';

const FORMAT = 1;
const UNTYPED = 'GatehouseEvent';

/** For people who browse the server. A type that begins with `$` would mean something to the server itself. */
function typeIn(text: string): string {
  try {
    const { type } = JSON.parse(text) as { type?: unknown };
    return typeof type === 'string' && /^[A-Za-z][\w.-]{0,99}$/.test(type) ? type : UNTYPED;
  } catch {
    return UNTYPED;
  }
}

/** The text goes as bytes, because the client would parse and rewrite it as JSON. */
export const recordOf = ({ id, text, hash, mac, keyId }: StoredEvent): EventData =>
  binaryEvent({ id, type: typeIn(text), data: Buffer.from(text), metadata: { format: FORMAT, hash, mac, keyId } });

/** As the server counts it against its limit. */
export const sizeOf = ({ type, data, metadata }: EventData): number =>
  2 * type.length + (data as Uint8Array).length + Buffer.byteLength(JSON.stringify(metadata));

const textOr = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A record that someone else put in one of our streams comes back without a proof, for verification to name. */
export function eventOf(record: RecordedEvent, stream: string): StoredEvent {
  const revision = Number(record.revision) + 1;
  const { format, hash, mac, keyId } = isObject(record.metadata) ? record.metadata : {};
  if (typeof format === 'number' && format > FORMAT) {
    throw new EsdbError(`Event ${revision} of stream ${stream} was written by a newer version of Gatehouse`);
  }
  const text = record.data instanceof Uint8Array ? Buffer.from(record.data).toString() : JSON.stringify(record.data);
  return { id: record.id, stream, revision, text, hash: textOr(hash), mac: textOr(mac), keyId: textOr(keyId) };
}

export const positionText = ({ commit, prepare }: Position): LogPosition => `C:${String(commit)}/P:${String(prepare)}`;

export function positionIn(text: LogPosition): Position {
  const [, commit, prepare] = /^C:(\d{1,19})\/P:(\d{1,19})$/.exec(text) ?? [];
  if (commit !== undefined && prepare !== undefined) return { commit: BigInt(commit), prepare: BigInt(prepare) };
  throw new EsdbError('That log position is not one of EventStoreDB: it was given out by another kind of store');
}
