export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH),
);
const TOP_BITS = 0x80808080 | 0;
/** A string that goes on past this many bytes is likely to be long. */
const NEAR = 32;

/**
 * Sets the top bit of a word's first byte that is a control code or a quote (with one bit flipped, both are below 0x21)
 * or a backslash. Bits after that one mean nothing.
 */
const stops = (word: number): number =>
  (((word ^ 0x02020202) - 0x21212121) | 0 | (((word ^ 0x5c5c5c5c) - 0x01010101) | 0)) & ~word;

/** Gets to within 16 bytes of the next stop. */
function stride(view: DataView, from: number, length: number): number {
  let at = from;
  for (; at + 16 <= length; at += 16) {
    const first = stops(view.getInt32(at, true)) | stops(view.getInt32(at + 4, true));
    const second = stops(view.getInt32(at + 8, true)) | stops(view.getInt32(at + 12, true));
    if (((first | second) & TOP_BITS) !== 0) break;
  }
  return at;
}

/** Only a quote, and any backslashes that lead up to it, decide where a string ends. */
function leap(bytes: Uint8Array, from: number): number {
  const quote = bytes.indexOf(QUOTE, from);
  let at = quote < 0 ? bytes.length : quote;
  while (at > from && bytes[at - 1] === BACKSLASH) at--;
  return at;
}

/**
 * Crosses the part of a string that needs no closer look, which is nearly all of most bodies, and may stop early.
 * Unless `isChecked`, it also crosses what could only be a fault.
 */
export function skipWords(bytes: Uint8Array, view: DataView, from: number, isChecked: boolean): number {
  const { length } = bytes;
  for (let at = from; ; at += 4) {
    if (at === from + NEAR) at = isChecked ? stride(view, at, length) : leap(bytes, at);
    if (at + 4 > length) return at;
    const found = stops(view.getInt32(at, true)) & TOP_BITS;
    if (found !== 0) return at + ((31 - Math.clz32(found & -found)) >> 3);
  }
}

/** The same in a chunk too small to be worth a view. */
export function skipBytes(bytes: Uint8Array, from: number): number {
  let at = from;
  for (const { length } = bytes; at < length && IS_PLAIN[bytes[at] ?? 0] === 1;) at++;
  return at;
}

/** The text of a string token, given without its quotes. */
export function unescaped(raw: string): string {
  if (!raw.includes('\\')) return raw;
  try {
    return JSON.parse(`"${raw}"`) as string;
  } catch {
    // The scanner has already reported the bad escape as a fault.
    return raw;
  }
}
