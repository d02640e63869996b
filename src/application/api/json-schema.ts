import * as t from 'io-ts';
import { keywordsOf, Struct, type Keywords } from '../../domain/codec.js';

const PRIMITIVES = new Map<t.Mixed, Keywords>([
  [t.string, { type: 'string' }],
  [t.number, { type: 'number' }],
  [t.boolean, { type: 'boolean' }],
  [t.null, { type: 'null' }],
  [t.UnknownRecord, { type: 'object' }],
]);

/** The JSON Schema (2020-12) of what a codec accepts. */
export function schemaOf(codec: t.Mixed): Keywords {
  const known = PRIMITIVES.get(codec) ?? keywordsOf(codec);
  if (codec instanceof t.ReadonlyArrayType || codec instanceof t.ArrayType)
    return { type: 'array', items: schemaOf(codec.type as t.Mixed), ...known };
  if (known) return known;
  if (codec instanceof t.UnionType) return { anyOf: (codec.types as t.Mixed[]).map(schemaOf) };
  if (codec instanceof Struct) {
    const { required, optional } = codec as Struct<t.Props, t.Props>;
    const properties = Object.entries({ ...required, ...optional }).map(([name, field]) => [name, schemaOf(field)]);
    return {
      type: 'object',
      properties: Object.fromEntries(properties),
      required: Object.keys(required),
      additionalProperties: false,
    };
  }
  throw new TypeError(`There is no JSON Schema for the codec "${codec.name}"`);
}
