import type { Finding, Meter } from './finder.js';

/** Not in the middle of a word. Text that holds JSON has line breaks written as `\n`, which are no part of one. */
export const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))`;
export const END = '(?![A-Za-z0-9])';

const CONTEXT_LENGTH = 48;
const STEPS_PER_CANDIDATE = 300;

export interface Candidate {
  readonly match: RegExpExecArray;
  /** What leads up to it: a little text, after the key whose value that is. */
  readonly before: string;
  readonly meter: Meter;
}

/** Finds one kind of thing. Its pattern is the gateway's own, and is written so that it cannot backtrack far. */
export interface Detector {
  readonly kind: string;
  readonly pattern: RegExp;
  /** True for the whole match, or the part that counts, as offsets from its start. */
  readonly accept?: (candidate: Candidate) => boolean | readonly [start: number, end: number];
  /** Whether another may begin inside a match, as in a long row of numbers. */
  readonly overlaps?: true;
}

export const pattern = (source: TemplateStringsArray, ...parts: string[]): RegExp =>
  new RegExp(String.raw(source, ...parts), 'g');

export function detect(detector: Detector, text: string, key: string, meter: Meter): Finding[] {
  const { kind, pattern, accept, overlaps } = detector;
  const findings: Finding[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text)) && meter.affords(STEPS_PER_CANDIDATE);) {
    const { index } = match;
    const before =
      index < CONTEXT_LENGTH
        ? `${key.slice(-CONTEXT_LENGTH)}: ${text.slice(0, index)}`
        : text.slice(index - CONTEXT_LENGTH, index);
    const verdict = accept?.({ match, before, meter }) ?? true;
    const [start, end] = verdict === true ? [0, match[0].length] : verdict || [0, 0];
    if (end > start) meter.keep(findings, { kind, start: index + start, end: index + end });
    pattern.lastIndex = index + (overlaps ? 1 : Math.max(end, 1));
  }
  return findings;
}

export const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** Tests whether one of these words leads up to a candidate, with no other number in between. */
export const after = (words: string): RegExp => new RegExp(String.raw`(?:${words})\D{0,28}$`, 'i');

/** `PO-` or `#`: what follows is part of a code, unless a word says what else it is. */
export const IN_CODE = /(?:[A-Za-z]-|#)$/;

/** What is called an order number or the like is one, if only its shape says otherwise. */
export const AFTER_REFERENCE =
  /(?:(?<!\bb|rec|dis)order|invoice|ticket|tracking|serial|sku|isbn|\bpart|\bref(?:erence)?|(?<!\bin )\bcase|\bpo|\bitem|\bmodel|\bbatch|\bbuild|\bversion)(?:[\s_.:#"=-]|number|no\b|id\b|code|\bis\b|\bwas\b){0,8}$/i;
