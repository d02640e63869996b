const PLAIN = new Intl.NumberFormat();
const ROUGH = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

export const count = (number: number): string => PLAIN.format(number);

export const counted = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const percent = (share: number): string => `${ROUGH.format(share * 100)}%`;

export const duration = (ms: number): string =>
  ms < 999.5 ? `${ROUGH.format(ms)} ms` : `${ROUGH.format(ms / 1000)} s`;

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${ROUGH.format(bytes / 1000)} kB` : `${ROUGH.format(bytes / 1e6)} MB`;
}
