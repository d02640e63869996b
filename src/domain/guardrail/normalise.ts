import type { Finding } from './finder.js';

const NOT_PLAIN = /[^\t-\r -~]/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|(?![\t-\r\x85])\p{Cc}/gu;
/** Invisible twins of ASCII, which models read and people do not. */
const TAG = /[\u{e0020}-\u{e007e}]/gu;
/** These become letters, which must not join the word or number beside them: ℅, №, ℠, ℡ and ™. */
const SIGN = /[\u2105\u2116\u2120-\u2122]/g;
const DIGIT = /\p{Nd}/u;

/** A character with what joins onto it, or one that may change by itself. The bound keeps `normalize` linear. */
const CLUSTER =
  /[^]?(?:\p{M}|[\u1160-\u11ff\uff9e\uff9f]|\p{Default_Ignorable_Code_Point}){1,30}|(?![\t-\r -~])[\p{Changes_When_NFKC_Casefolded}\p{Nd}\p{Pd}\p{Z}\p{Cc}\u2212\u2019\u3002]/gu;

/** Every script's digits stand in order, in runs that are a multiple of ten long. */
function digitValue(digit: string): string {
  const point = digit.codePointAt(0) ?? 0;
  let zero = point;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((point - zero) % 10);
}

const plainForm = (cluster: string): string =>
  cluster
    .replace(TAG, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000))
    .replace(INVISIBLE, '')
    .replace(SIGN, ' $& ')
    .normalize('NFKC')
    .replace(/\p{Nd}/gu, digitValue)
    .replace(/[\p{Pd}\u2212]/gu, '-')
    .replace(/[\p{Z}\x85]/gu, ' ')
    .replace('\u2019', "'")
    .replace('\u3002', '.');

const MAX_REMEMBERED = 10_000;
const remembered = new Map<string, string>();

function plain(cluster: string): string {
  let form = remembered.get(cluster);
  if (form !== undefined) return form;
  form = plainForm(cluster);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  // A longer one may be a slice that keeps a whole message in memory.
  if (cluster.length <= 4) remembered.set(cluster, form);
  return form;
}

const PIECES_AT_ONCE = 4096;

/** Undefined if the text would gain more characters than there is `room` for. */
export function normaliseWithin(text: string, room: number): string | undefined {
  if (!NOT_PLAIN.test(text)) return text;
  // Not `replace`, which holds every match at once: up to fifty times the size of the text.
  const pieces: string[] = [];
  let [done, from, growth] = ['', 0, 0];
  for (let match; growth <= room && (match = CLUSTER.exec(text));) {
    const [cluster, form] = [match[0], plain(match[0])];
    if (form === cluster) continue;
    if (pieces.push(text.slice(from, match.index), form) >= PIECES_AT_ONCE) done += pieces.splice(0).join('');
    from = match.index + cluster.length;
    growth += form.length - cluster.length;
  }
  // `matchAll` would go on from where a search that was given up left off.
  CLUSTER.lastIndex = 0;
  return growth > room ? undefined : done + pieces.join('') + text.slice(from);
}

/** NFKC, without invisible characters, and with every kind of digit, dash and space as its ASCII one. */
export const normalise = (text: string): string => normaliseWithin(text, Infinity) ?? text;

/** Where findings in `normalise(text)` stand in the text itself. One that ends inside a cluster takes all of it. */
export function inOriginal(text: string, findings: readonly Finding[]): readonly Finding[] {
  if (!NOT_PLAIN.test(text)) return findings;
  const edges = findings.flatMap(({ start, end }) => [start, end - 1]).sort((a, b) => a - b);
  const sources = new Map<number, readonly [start: number, end: number]>();
  let [next, shift] = [0, 0];
  const placeEdgesBefore = (limit: number, source: (edge: number) => [number, number]) => {
    for (let edge = edges[next]; edge !== undefined && edge < limit; edge = edges[++next])
      sources.set(edge, source(edge));
  };
  const unchanged = (edge: number): [number, number] => [edge + shift, edge + shift + 1];

  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    const { length } = plain(cluster);
    placeEdgesBefore(index - shift, unchanged);
    placeEdgesBefore(index - shift + length, () => [index, index + cluster.length]);
    shift += cluster.length - length;
  }
  placeEdgesBefore(Infinity, unchanged);
  return findings.map(({ kind, start, end }) => ({
    kind,
    start: sources.get(start)?.[0] ?? 0,
    end: sources.get(end - 1)?.[1] ?? text.length,
  }));
}
