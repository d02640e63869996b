import type { Finder, Finding, Meter } from './finder.js';
import { normalise } from './normalise.js';

/** Scripts without spaces between words, in which each character is matched by itself. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}]){1,256}|[^\s_-]`, 'gu');
const STEPS_PER_WORD = 10;

/** Upper case first, so that ß is SS and both sigmas are one. */
const caseless = (word: string): string => word.toUpperCase().toLowerCase().replaceAll('\u0307', '');

export const wordsIn = (phrase: string): string[] => (normalise(phrase).match(WORD) ?? []).map(caseless);

interface Node {
  readonly next: Map<string, Node>;
  isEnd: boolean;
}
const newNode = (): Node => ({ next: new Map(), isEnd: false });

/** Finds whole words and phrases in any case. Its time does not depend on how many there are. */
export function wordFinder(phrases: readonly string[]): Finder {
  const root = newNode();
  for (const phrase of phrases) {
    let node = root;
    for (const word of wordsIn(phrase)) {
      const child = node.next.get(word) ?? newNode();
      node.next.set(word, child);
      node = child;
    }
    node.isEnd = true;
  }

  const find = (text: string, meter: Meter) => {
    const findings: Finding[] = [];
    let begun: { node: Node; start: number }[] = [];
    for (const { 0: spelling, index } of text.matchAll(WORD)) {
      if (!meter.affords(STEPS_PER_WORD * (begun.length + 1))) break;
      const word = caseless(spelling);
      if (begun.length === 0 && !root.next.has(word)) continue;
      begun = [...begun, { node: root, start: index }].flatMap(({ node, start }) => {
        const child = node.next.get(word);
        return child ? { node: child, start } : [];
      });
      const longest = begun.find(({ node }) => node.isEnd);
      if (longest) meter.keep(findings, { kind: 'word', start: longest.start, end: index + spelling.length });
    }
    return findings;
  };
  // `\n` is a line break in text that holds JSON, and the start of a name in `C:\notes`.
  return (text, _, meter) => {
    const unescaped = text.includes('\\') ? text.replace(/\\[nrt]/g, '  ') : text;
    return unescaped === text ? find(text, meter) : [...find(text, meter), ...find(unescaped, meter)];
  };
}
