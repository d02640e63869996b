export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

/** The top bit of each byte that is a control code, a quote or a backslash; and perhaps of bytes after such a one. */
const stops = (word: number): number =>
  ((word - 0x20202020) | 0 | (((word ^ 0x22222222) - 0x01010101) | 0) | (((word ^ 0x5c5c5c5c) - 0x01010101) | 0)) &
  ~word;

const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH),
);

/** Finds the end of the plain text in a string. Large bodies are nearly all of that, so a view crosses it in words. */
export function skipPlainText(bytes: Uint8Array, view: DataView | undefined, from: number): number {
  const { length } = bytes;
  let at = from;
  for (; view && at + 8 <= length; at += 8) {
    if (((stops(view.getInt32(at, true)) | stops(view.getInt32(at + 4, true))) & 0x80808080) !== 0) break;
  }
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
