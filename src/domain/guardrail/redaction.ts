import { Buffer } from 'node:buffer';
import { replaced, type Finding } from './finder.js';
import { inOriginal } from './normalise.js';
import type { Passage } from './passage.js';

/** Rewrites the tokens of a body that hold something to be removed. Every other byte stays as it was. */
export class Redaction {
  /** By where the token starts. A later edit of one takes the place of an earlier. */
  readonly #edits = new Map<number, { start: number; end: number; json: string }>();
  #keys = 0;

  /** Takes findings in the passage's normalised text, and returns the text without them. */
  remove({ text, form, start, end, encode }: Passage, findings: readonly Finding[]): string {
    let rest = replaced(text, inOriginal(text, findings), ({ kind }) => `[redacted:${kind}]`);
    // Two keys that became the same would cost their object a value.
    if (form === 'key') rest += ` #${++this.#keys}`;
    this.#edits.set(start, { start, end, json: JSON.stringify(encode ? encode(rest) : rest) });
    return rest;
  }

  /** Undefined if nothing was removed. */
  appliedTo(body: Buffer): Buffer | undefined {
    if (this.#edits.size === 0) return undefined;
    const edits = [...this.#edits.values()].sort((a, b) => a.start - b.start);
    const pieces = edits.flatMap(({ start, json }, index) => [
      body.subarray(edits[index - 1]?.end ?? 0, start),
      Buffer.from(json),
    ]);
    return Buffer.concat([...pieces, body.subarray(edits.at(-1)?.end)]);
  }
}
