export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

/** The top bit of each byte that is a control code, a quote or a backslash; and perhaps of bytes after such a one. */
const stops = (word: number): number =>
  ((word - 0x20202020) | 0 | (((word ^ 0x22222222) - 0x01010101) | 0) | (((word ^ 0x5c5c5c5c) - 0x01010101) | 0)) &
  ~word;

/** Large bodies are nearly all long strings. This crosses their plain stretches eight bytes at a time. */
export function skipPlainText(bytes: DataView, from: number, length: number): number {
  let at = from;
  for (const last = length - 8; at <= last; at += 8) {
    if (((stops(bytes.getInt32(at, true)) | stops(bytes.getInt32(at + 4, true))) & 0x80808080) !== 0) break;
  }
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
