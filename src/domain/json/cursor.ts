import type { Buffer } from 'node:buffer';
import { BACKSLASH, unescaped } from './strings.js';
import { foldKey, spells, type JsonKind, type Position } from './positions.js';

export type JsonFault =
  | { readonly kind: 'syntax'; readonly offset: number }
  | { readonly kind: 'too deep' }
  | { readonly kind: 'too many values' }
  | { readonly kind: 'key too long' }
  | { readonly kind: 'duplicate'; readonly field: string }
  | { readonly kind: 'wrong type'; readonly field: string; readonly expected: JsonKind };

export interface JsonWatcher<Tag> {
  /** `text` is a string's content or a word's spelling, and undefined if the token was too long to keep. */
  scalar(tag: Tag, kind: JsonKind, text: string | undefined): void;
  /** `at` is the offset in the current chunk of an object's or array's first byte. */
  open(tag: Tag, at: number): void;
  /** `at` is the offset just after its last byte. */
  close?(tag: Tag, at: number): void;
  /** Scanning goes on after a fault, as well as it can. It is for the watcher to stop or to put up with it. */
  fault?(fault: JsonFault): void;
}

/** Hears where every token is, at watched positions or not, and has none of them decoded. */
export interface JsonTap {
  /** Offsets are in the whole document, and leave a string's quotes out. The keys of watched fields are not told. */
  token(label: number | undefined, kind: JsonKind | 'key', start: number, end: number, isNested: boolean): void;
  /** An object or array begins at a position with this label. */
  open(label: number): void;
}

interface Frame<Tag> {
  readonly position: Position<Tag>;
  readonly name: string;
  readonly parent: Frame<Tag> | undefined;
  readonly items: Position<Tag> | undefined;
  seen: number;
}

function fieldSpelled<Tag>({ fields, byInitial }: Position<Tag>, bytes: Buffer, start: number, end: number) {
  const letter = ((bytes[start] ?? 0) | 0x20) - 0x61;
  const candidates = letter >= 0 && letter < 26 ? byInitial[letter] : fields;
  if (!candidates) return undefined;
  for (const field of candidates) if (spells(field.folded, bytes, start, end)) return field;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== BACKSLASH && byte < 0x80) continue;
    const folded = foldKey(unescaped(bytes.toString('utf8', start, end)));
    return fields.find((field) => field.folded === folded);
  }
  return undefined;
}

/** Follows a scanner's tokens through a tree of positions, and tells the watcher what stands at the tagged ones. */
export class Cursor<Tag> {
  /** Where the next value stands, if that is a watched position. */
  next: Position<Tag> | undefined;
  /** How many objects and arrays are open inside the innermost watched one. */
  skipped = 0;
  #skippedLabel: number | undefined;
  #name = '';
  #frame: Frame<Tag> | undefined;

  constructor(
    private readonly root: Position<Tag>,
    private readonly watcher: JsonWatcher<Tag>,
  ) {
    this.next = root;
  }

  /** Of the position that the next value stands at, or lies within. */
  get label(): number | undefined {
    return this.skipped > 0 ? this.#skippedLabel : this.next?.label;
  }

  reset(): void {
    this.next = this.root;
    this.skipped = 0;
    this.#frame = undefined;
  }

  key(bytes: Buffer, start: number, end: number): void {
    const frame = this.#frame;
    const field = frame && fieldSpelled(frame.position, bytes, start, end);
    this.next = field?.position;
    if (!frame || !field) return;
    if ((frame.seen & field.bit) !== 0) this.watcher.fault?.({ kind: 'duplicate', field: field.name });
    frame.seen |= field.bit;
    this.#name = field.name;
  }

  scalar(kind: JsonKind, text: string | undefined): void {
    const position = this.#arrive(kind);
    if (position?.tag !== undefined) this.watcher.scalar(position.tag, kind, text);
    if (this.skipped === 0) this.#advance();
  }

  open(kind: 'object' | 'array', at: number): void {
    const position = this.#arrive(kind);
    if (!position || (position.tag === undefined && position.fields.length === 0 && !position.items)) {
      if (this.skipped++ === 0) this.#skippedLabel = position?.label;
      this.next = undefined;
      return;
    }
    if (position.tag !== undefined) this.watcher.open(position.tag, at);
    const items = kind === 'array' ? position.items : undefined;
    this.#frame = { position, name: this.#name, parent: this.#frame, items, seen: 0 };
    this.next = items;
  }

  close(at: number): void {
    if (this.skipped > 0) {
      if (--this.skipped === 0) this.#advance();
      return;
    }
    const frame = this.#frame;
    if (frame?.position.tag !== undefined) this.watcher.close?.(frame.position.tag, at);
    this.#frame = frame?.parent;
    this.#advance();
  }

  #arrive(kind: JsonKind): Position<Tag> | undefined {
    const position = this.next;
    if (position?.kind !== undefined && position.kind !== kind && kind !== 'null') {
      const frame = this.#frame;
      const field = frame?.items ? `each of ${frame.name}` : this.#name;
      this.watcher.fault?.({ kind: 'wrong type', field, expected: position.kind });
    }
    return position;
  }

  #advance(): void {
    this.next = this.#frame ? this.#frame.items : this.root;
  }
}
