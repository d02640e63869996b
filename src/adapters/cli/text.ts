import { UNPRINTABLE } from '../../domain/names.js';

// Whatever a server, a card or an agent wrote passes through one of these, so that it cannot command the terminal.

export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (found) => ('\n\t'.includes(found) ? found : found === '\r' ? '' : '\ufffd'));

export const oneLine = (text: string): string => printable(text.replace(/[\r\n\t]+/g, ' ')).trim();

/** JSON and YAML leave C1 controls and direction marks as they are. Escaped within quotes, the value stays the same. */
export const escaped = (document: string): string =>
  document.replace(UNPRINTABLE, (found) =>
    found === '\n' ? found : `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const toJson = (value: unknown, indent?: number): string => escaped(JSON.stringify(value, undefined, indent));

export type Cell = string | number | boolean | null | undefined | readonly string[];

function cellText(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return oneLine(typeof cell === 'object' && cell !== null ? cell.join(', ') : String(cell ?? '')) || '-';
}

/** Lines of aligned columns. */
export function align(rows: readonly (readonly Cell[])[]): string {
  const texts = rows.map((row) => row.map(cellText));
  const widths = texts.reduce<number[]>((most, row) => row.map((text, at) => Math.max(text.length, most[at] ?? 0)), []);
  const lineOf = (row: string[]) => row.map((text, at) => (at < row.length - 1 ? text.padEnd(widths[at] ?? 0) : text));
  return texts.map((row) => `${lineOf(row).join('  ')}\n`).join('');
}

export const toSeconds = (instant: string): string => instant.replace(/\.\d+Z$/, 'Z');
