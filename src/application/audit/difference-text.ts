import type { Difference } from '../api/history-shapes.js';

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

/** As JSON, so that no text can pass for another kind of value or for the next difference. */
export const valueText = (value: unknown): string => (value === undefined ? '(none)' : JSON.stringify(value));

export function differenceText({ field, before, after, secretChanged }: Difference, most = Infinity): string {
  const [was, is] = [shortened(valueText(before), most), shortened(valueText(after), most)];
  if (before === undefined) return `${field}: ${is}`;
  if (secretChanged && valueText(before) === valueText(after)) return `${field}: secret changed`;
  return `${field}: ${was} → ${is}${secretChanged ? ' (secret changed)' : ''}`;
}
