import { gunzipSync } from 'node:zlib';

/** The fields of a protobuf message, by number. It shares no code with the encoder. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const fields = {};
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (!(bytes[at++] & 128)) return value;
    }
  };
  const take = (length) => bytes.subarray(at, (at += length));
  while (at < bytes.length) {
    const tag = varint();
    const read = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) }[tag & 7];
    (fields[tag >> 3] ??= []).push(read());
  }
  return fields;
}

/** It throws on what is not UTF-8, as a collector refuses it. */
const text = (field) => field && new TextDecoder('utf-8', { fatal: true }).decode(field[0]);

const keyValues = (list = []) =>
  list.map(fieldsOf).map((pair) => {
    const value = fieldsOf(pair[2][0]);
    return { key: text(pair[1]), value: value[1] ? { stringValue: text(value[1]) } : { intValue: value[3]?.[0] } };
  });

function spanOf(span) {
  const status = fieldsOf(span[15][0]);
  const [traceId, spanId, parentSpanId] = [1, 2, 4].map((number) => span[number]?.[0].toString('hex'));
  const [startTimeUnixNano, endTimeUnixNano] = [7, 8].map((number) => String(span[number][0].readBigUInt64LE()));
  const rest = { name: text(span[5]), kind: span[6][0], status: { code: status[3][0], message: text(status[2]) } };
  return { traceId, spanId, parentSpanId, startTimeUnixNano, endTimeUnixNano, attributes: keyValues(span[9]), ...rest };
}

const fromProtobuf = (bytes) =>
  fieldsOf(bytes)[1]
    .map(fieldsOf)
    .map((group) => ({
      resource: { attributes: keyValues(fieldsOf(group[1][0])[1]) },
      scopeSpans: group[2].map(fieldsOf).map((scope) => ({ spans: scope[2].map(fieldsOf).map(spanOf) })),
    }));

export const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** The spans in an OTLP request that a mock server received, as OTLP's JSON has them, each with its `service`. */
export function spansIn({ headers, bytes }) {
  const body = headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes;
  const groups = headers['content-type'] === 'application/json' ? JSON.parse(body).resourceSpans : fromProtobuf(body);
  return groups.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({ ...span, service: attributesOf(resource)['service.name'] })),
  );
}
