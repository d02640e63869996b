const HEX_DIGITS = 32;
const BYTES = HEX_DIGITS / 2;

/** A fixed set of SHA-256 hashes: the first 16 bytes of each, sorted and joined. */
export class HashSet {
  constructor(readonly bytes: Buffer) {}

  static of(hashes: readonly string[]): HashSet {
    const sorted = hashes.map((hash) => hash.slice(0, HEX_DIGITS)).sort();
    return new HashSet(Buffer.from(sorted.join(''), 'hex'));
  }

  has(hash: string): boolean {
    const sought = hash.slice(0, HEX_DIGITS);
    for (let [low, high] = [0, this.bytes.length / BYTES]; low < high;) {
      const middle = (low + high) >>> 1;
      const there = this.bytes.toString('hex', middle * BYTES, (middle + 1) * BYTES);
      if (there === sought) return true;
      if (there < sought) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}
