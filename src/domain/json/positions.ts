export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

/** A place in a JSON document that a scanner watches. It skips whatever lies outside the positions it is given. */
export interface Position<Tag> {
  /** The watcher hears of values at tagged positions only. */
  readonly tag?: Tag | undefined;
  /** Any other kind of value here, null aside, is a fault. */
  readonly kind?: JsonKind | undefined;
  readonly fields: readonly Field<Tag>[];
  /** The fields again, by their first letter's place in the alphabet. */
  readonly byInitial: readonly (readonly Field<Tag>[] | undefined)[];
  readonly items?: Position<Tag> | undefined;
  /** What a tap is told of the value here, and of all in it that has no position of its own. */
  readonly label?: number | undefined;
}

export interface Field<Tag> {
  readonly name: string;
  readonly folded: string;
  /** This field's place in the set of those that an object has had so far. */
  readonly bit: number;
  readonly position: Position<Tag>;
}

/**
 * Agents differ in the spellings they accept: snake_case, any letter case, even Unicode's case twins of ASCII letters.
 * Keys that fold alike count as one field.
 */
export const foldKey = (key: string): string =>
  key
    .toUpperCase()
    .toLowerCase()
    .replace(/[-_]|\u0307/g, '');

// Every position has the same properties in the same order, which keeps the scanner's lookups monomorphic.
const position = <Tag>({ tag, kind, fields = [], items, label }: Partial<Position<Tag>>): Position<Tag> => ({
  tag,
  kind,
  fields,
  byInitial: Array.from({ length: 26 }, (_, letter) => {
    const alike = fields.filter(({ folded }) => folded.charCodeAt(0) === 0x61 + letter);
    return alike.length > 0 ? alike : undefined;
  }),
  items,
  label,
});

export const anything = <const Tag = never>(tag?: Tag): Position<Tag> => position({ tag });

export const text = <const Tag>(tag: Tag): Position<Tag> => position({ tag, kind: 'string' });

export const array = <Tag>(items: Position<Tag>): Position<Tag> => position({ kind: 'array', items });

export function object<const Tag = never>(members: Record<string, Position<Tag>>, tag?: Tag): Position<Tag> {
  const fields = Object.entries(members).map(([name, position], index) => {
    if (index > 30) throw new RangeError('An object position can watch 31 fields at most');
    return { name, folded: foldKey(name), bit: 1 << index, position };
  });
  return position({ tag, kind: 'object', fields });
}

export const labelled = <Tag>(label: number, one: Position<Tag>): Position<Tag> => position({ ...one, label });

/** The position itself, or a list of it. */
export const oneOrMany = <Tag>(one: Position<Tag>): Position<Tag> => position({ ...one, kind: undefined, items: one });

const UNDERSCORE = 0x5f;
const HYPHEN = 0x2d;

/** `foldKey(key) === folded` for an ASCII key without escapes, read straight from its bytes. */
export function spells(folded: string, bytes: Uint8Array, start: number, end: number): boolean {
  let matched = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === UNDERSCORE || byte === HYPHEN) continue;
    if (matched === folded.length || (byte | 0x20) !== folded.charCodeAt(matched++)) return false;
  }
  return matched === folded.length;
}
