import { hash } from 'node:crypto';

const BLOCK_BYTES = 64;
const DIGEST_BYTES = 32;

/**
 * HMAC-SHA256 (RFC 2104) of a SHA-256 in hex, under a key of up to 64 bytes. `createHmac` gives the same, but makes a
 * native object each time, which took a quarter of a replay.
 */
export function hmacWith(key: Buffer): (hexHash: string) => string {
  const padded = (pad: number, room: number) =>
    Buffer.from(Array.from({ length: BLOCK_BYTES + room }, (_, at) => (key[at] ?? 0) ^ pad));
  const [inner, outer] = [padded(0x36, 2 * DIGEST_BYTES), padded(0x5c, DIGEST_BYTES)];
  return (hexHash) => {
    if (hexHash.length !== 2 * DIGEST_BYTES) throw new Error('Only a SHA-256 in hex can be given a MAC');
    inner.write(hexHash, BLOCK_BYTES, 'latin1');
    outer.write(hash('sha256', inner, 'binary'), BLOCK_BYTES, 'latin1');
    return hash('sha256', outer, 'hex');
  };
}

/** Takes as long wherever the first difference is. */
export function isSameMac(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let at = 0; at < expected.length; at++) difference |= expected.charCodeAt(at) ^ given.charCodeAt(at);
  return difference === 0;
}
