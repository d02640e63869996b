export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH),
);

/** Most strings are short, and for those nothing beats looking at each byte. */
const NEAR = 16;

/** Sets the top bit of the first byte in the word that is a control code or a quote (both below 0x21 once flipped), or a backslash. */
const stops = (word: number): number =>
  (((word ^ 0x02020202) - 0x21212121) | 0 | (((word ^ 0x5c5c5c5c) - 0x01010101) | 0)) & ~word;

/** Large bodies are nearly all long strings. A skip crosses as much of one as needs no closer look, and may stop early. */
export type Skip = (from: number) => number;

/** Stops at anything that the grammar has a rule for. */
export function checkingSkip(bytes: Uint8Array): Skip {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const last = bytes.length - 16;
  return (from) => {
    let at = from;
    for (; at <= last; at += 16) {
      const first = stops(view.getInt32(at, true)) | stops(view.getInt32(at + 4, true));
      const second = stops(view.getInt32(at + 8, true)) | stops(view.getInt32(at + 12, true));
      if (((first | second) & 0x80808080) !== 0) break;
    }
    return at;
  };
}

/** Stops only before the next quote and any backslashes that lead up to it, which is all that decides where a string ends. */
export const trustingSkip =
  (bytes: Uint8Array): Skip =>
  (from) => {
    const quote = bytes.indexOf(QUOTE, from);
    let at = quote < 0 ? bytes.length : quote;
    while (at > from && bytes[at - 1] === BACKSLASH) at--;
    return at;
  };

export function skipPlainText(bytes: Uint8Array, from: number, skip: Skip | undefined): number {
  const { length } = bytes;
  let at = from;
  for (const near = skip ? Math.min(from + NEAR, length) : length; at < near; at++)
    if (IS_PLAIN[bytes[at] ?? 0] === 0) return at;
  if (skip && at < length) at = skip(at);
  while (at < length && IS_PLAIN[bytes[at] ?? 0] === 1) at++;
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
