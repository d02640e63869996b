import { Buffer } from 'node:buffer';

interface Documents {
  write(bytes: Buffer): void;
  end(): void;
}

/** Hands the JSON in a reply to a scanner, and finds the points at which the reply may be passed on. */
export interface Framing {
  /** Returns how many of these bytes end at such a point. */
  write(bytes: Buffer): number;
}

/** One document, which can go only when it has ended. */
export class WholeBody implements Framing {
  constructor(private readonly documents: Documents) {}

  write(bytes: Buffer): number {
    this.documents.write(bytes);
    return 0;
  }
}

const LF = 0x0a;
const CR = 0x0d;
const DATA = Buffer.from('data:');
const LINE_BREAK = Buffer.from('\n');
const OTHER_FIELD = -1;

const find = (bytes: Buffer, byte: number, from: number): number => {
  const at = bytes.indexOf(byte, from);
  return at < 0 ? bytes.length : at;
};

/** A byte-order mark or stray indentation, which some clients read past. */
const isPadding = (byte: number): boolean => byte >= 0x80 || byte === 0x20 || byte === 0x09;

/** Server-sent events: each event's data is a document. It keeps no line, since a line can be of any length. */
export class EventStream implements Framing {
  /** How much of `data:` the current line has begun with. */
  #field = 0;
  #lineIsBlank = true;
  #inEvent = false;
  #afterCr = false;

  constructor(private readonly documents: Documents) {}

  write(bytes: Buffer): number {
    let boundary = 0;
    let nextCr = -1;
    let nextLf = -1;
    for (let at = 0; at < bytes.length;) {
      const byte = bytes[at] ?? 0;
      const completesCrLf = this.#afterCr && byte === LF;
      this.#afterCr = byte === CR;

      if (byte === LF || byte === CR) {
        at++;
        if (!completesCrLf) this.#endLine();
        if (!this.#inEvent) boundary = at;
      } else if (this.#field === OTHER_FIELD || this.#field === DATA.length) {
        if (nextCr < at) nextCr = find(bytes, CR, at);
        if (nextLf < at) nextLf = find(bytes, LF, at);
        const end = Math.min(nextCr, nextLf);
        if (this.#field !== OTHER_FIELD) this.documents.write(bytes.subarray(at, end));
        at = end;
      } else {
        at++;
        this.#readFieldName(byte);
      }
    }
    return boundary;
  }

  #readFieldName(byte: number): void {
    this.#lineIsBlank = false;
    if (byte === DATA[this.#field]) this.#field++;
    else if (this.#field > 0 || !isPadding(byte)) this.#field = OTHER_FIELD;
    if (this.#field !== DATA.length) return;
    if (this.#inEvent) this.documents.write(LINE_BREAK);
    this.#inEvent = true;
  }

  #endLine(): void {
    if (this.#lineIsBlank && this.#inEvent) {
      this.documents.end();
      this.#inEvent = false;
    }
    this.#field = 0;
    this.#lineIsBlank = true;
  }
}
