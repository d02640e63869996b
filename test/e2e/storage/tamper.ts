import { createHash } from 'node:crypto';

export const sha256 = (text) => createHash('sha256').update(text).digest('hex');

const PREFIX = 'gatehouse-';

/** The log as someone with write access to the store and no keys would read it and write it back. */
export function rawLog({ esdb, database, sql }) {
  if (esdb) {
    const isOurs = ({ stream }) => stream.startsWith(PREFIX);
    return {
      read: async () =>
        esdb.events.filter(isOurs).map(({ stream, revision, data, metadata, id, position }) => {
          const { hash, mac, keyId } = JSON.parse(metadata);
          return {
            position,
            id,
            stream: stream.slice(PREFIX.length),
            revision: revision + 1,
            text: String(data),
            hash,
            mac,
            keyId,
          };
        }),
      async write(events) {
        const records = events.map(({ stream, revision, text, hash, mac, keyId, ...rest }) => ({
          ...rest,
          stream: PREFIX + stream,
          revision: revision - 1,
          type: 'Event',
          contentType: 'application/octet-stream',
          data: Buffer.from(text),
          metadata: Buffer.from(JSON.stringify({ format: 1, hash, mac, keyId })),
        }));
        esdb.events.splice(0, Infinity, ...records);
      },
    };
  }
  return {
    read: () =>
      sql(
        'SELECT position, id, stream, CAST(revision AS INTEGER) AS revision, text, hash, mac, key_id AS "keyId" FROM events ORDER BY position',
      ),
    async write(events) {
      const quoted = (value) => `'${String(value).replaceAll("'", "''")}'`;
      const rows = events.map(
        (e) => `(${[e.position, e.stream, e.revision, e.id, e.text, e.hash, e.mac, e.keyId].map(quoted)})`,
      );
      await sql('DELETE FROM events');
      if (rows.length > 0) await sql(`INSERT INTO events ${database ? 'OVERRIDING SYSTEM VALUE' : ''} VALUES ${rows}`);
    },
  };
}

/** Runs the check on a store whose log is as `change` leaves it, and then puts the log back. */
export async function withLogChanged(store, change, check) {
  const log = rawLog(store);
  const before = await log.read();
  await log.write(change(structuredClone(before)));
  try {
    return await check();
  } finally {
    await log.write(before);
  }
}

export const typeOf = ({ text }) => JSON.parse(text).type;

export function swapPlaces(events, a, b) {
  [a.position, b.position] = [b.position, a.position];
  return events.sort((x, y) => Number(BigInt(x.position) - BigInt(y.position)));
}
