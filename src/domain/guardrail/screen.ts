import { Buffer } from 'node:buffer';
import { readContent, type Scanned } from './content.js';
import type { File } from './files.js';
import { NOTHING, type Finding, type Meter } from './finder.js';
import { normalise, normaliseWithin } from './normalise.js';
import type { Passage } from './passage.js';
import { Redaction } from './redaction.js';
import type { Report, Trouble } from './result.js';
import { quotedRule, type Rule } from './rules.js';

/** For each rule, and once more for decoding. */
const [STEPS_PER_BYTE, STEPS_PER_SPAN] = [15, 100];

/** One character can stand for eighteen. Normalising may add as many as the request has bytes, and this many more. */
const SPARE_CHARACTERS = 1_000_000;

export interface Brief {
  /** Whether a hook or judge is waiting for the text. */
  readonly wantsExcerpt: boolean;
  /** What hooks have asked to have removed. */
  readonly quoted: readonly { readonly name: string; readonly quotes: readonly string[] }[];
}

export interface Screening {
  readonly reports: readonly Report[];
  /** The body to send instead, if anything was removed. */
  readonly redacted: Uint8Array | undefined;
  /** `{texts, files}` as JSON, after redaction. Undefined if the request has neither. */
  readonly excerpt: Uint8Array | undefined;
}

export const stepsToRead = (rules: readonly Rule[], bytes: number, spans: ArrayLike<number>): number =>
  (rules.length + 1) * (bytes * STEPS_PER_BYTE + (spans.length / 2) * STEPS_PER_SPAN);

function excerptOf(texts: readonly string[], files: readonly File[]): Uint8Array | undefined {
  if (texts.length + files.length === 0) return undefined;
  const listed = files.map(({ mediaTypes, bytes }) => ({
    mediaType: mediaTypes[0] ?? null,
    bytes: bytes?.length ?? null,
  }));
  return Buffer.from(JSON.stringify({ texts, files: listed }));
}

/** Runs every rule over a request, reading each piece of it once. If the meter is spent, the outcome means nothing. */
export function screen(own: readonly Rule[], request: Scanned, brief: Brief, meter: Meter): Screening | Trouble {
  const unseen = brief.quoted.length > 0 ? new Set(brief.quoted.flatMap(({ quotes }) => quotes)) : undefined;
  const rules = unseen ? [...own, ...brief.quoted.map(({ name, quotes }) => quotedRule(name, quotes, unseen))] : own;
  const found: (Set<string> | undefined)[] = [];
  const texts: string[] = [];
  const files: File[] = [];
  let redaction: Redaction | undefined;
  let room = request.body.length + SPARE_CHARACTERS;

  function passage(each: Passage): void {
    const text = room < 0 ? undefined : normaliseWithin(each.text, room);
    const growth = text === undefined ? Infinity : Math.max(0, text.length - each.text.length);
    room -= growth;
    if (text === undefined || !meter.affords(growth * STEPS_PER_BYTE * rules.length)) return;
    let unwanted: readonly Finding[] = NOTHING;
    rules.forEach(({ find, action }, index) => {
      const findings = find?.(text, each.key, meter) ?? NOTHING;
      for (const { kind } of findings) (found[index] ??= new Set()).add(kind);
      if (action === 'redact' && findings.length > 0) unwanted = [...unwanted, ...findings];
    });
    const rest = unwanted.length > 0 ? (redaction ??= new Redaction()).remove(each, unwanted) : undefined;
    if (brief.wantsExcerpt && text !== '') texts.push(rest === undefined ? text : normalise(rest));
  }

  if (!readContent(request, { passage, file: (file) => files.push(file) })) {
    return { problem: "a file's content is not base64, or its link or type is not a string" };
  }
  if (room < 0) return { problem: 'the text grows to over twice its size when it is normalised' };
  if (unseen?.size) return { problem: 'it named text to remove that the request does not hold' };

  const reports: Report[] = [];
  rules.forEach(({ name, action, weigh }, index) => {
    const kinds = weigh ? new Set(weigh(request.body.length, files).flatMap((kind) => kind || [])) : found[index];
    if (kinds?.size) reports.push({ name, action, found: [...kinds].sort() });
  });
  const excerpt = brief.wantsExcerpt ? excerptOf(texts, files) : undefined;
  return { reports, redacted: redaction?.appliedTo(request.body), excerpt };
}
