/** The entries of a list that is typed with one on each line. */
export const entriesIn = (text: string, between = /[\r\n]+/): string[] =>
  text
    .split(between)
    .map((entry) => entry.trim())
    .filter((entry) => entry !== '');

/** For entries that hold neither spaces nor commas. */
export const wordsIn = (text: string): string[] => entriesIn(text, /[\s,]+/);
