import { Buffer, isUtf8 } from 'node:buffer';

/** How many bytes at the end belong to a character that is not complete yet. */
function unfinished(bytes: Buffer): number {
  for (let back = 1; back <= 3 && back <= bytes.length; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return back < Math.clz32(~byte << 24) ? back : 0;
  }
  return 0;
}

/** Checks UTF-8 across chunks without decoding it, which `TextDecoder` cannot do. */
export class Utf8Check {
  #tail: Buffer | undefined;

  accepts(chunk: Buffer): boolean {
    const bytes = this.#tail ? Buffer.concat([this.#tail, chunk]) : chunk;
    const whole = bytes.length - unfinished(bytes);
    this.#tail = whole < bytes.length ? bytes.subarray(whole) : undefined;
    return isUtf8(this.#tail ? bytes.subarray(0, whole) : bytes);
  }
}
