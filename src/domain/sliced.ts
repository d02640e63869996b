/** Work that may be long, and yields wherever it can be put aside for other callers. Short work never yields. */
export type Sliced<A> = Generator<void, A, void>;

/** So many bytes or characters take a few milliseconds at most, whatever is done with them. */
export const SLICE = 256 * 1024;

/** Each item is a slice's worth of work, in the making or in the mapping. */
export function* mapEach<A, B>(items: Iterable<A>, map: (item: A) => B): Sliced<B[]> {
  const results: B[] = [];
  for (const item of items) if (results.push(map(item)) > 1) yield;
  return results;
}

const isHighSurrogate = (code: number): boolean => code >> 10 === 0x36;

/** No slice ends inside a character, so each can be encoded by itself. */
export function* slicesOfText(text: string): Iterable<string> {
  for (let from = 0, to; from < text.length; from = to) {
    to = from + SLICE - Number(isHighSurrogate(text.charCodeAt(from + SLICE - 1)));
    yield text.slice(from, to);
  }
}
