import type { Terminal } from './terminal.js';
import { align, oneLine, toJson, type Cell } from './text.js';

export type Columns<Item> = Readonly<Record<string, (item: Item) => Cell>>;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Prints a command's result for people, or with `--json` as the API gave it. */
export class Output {
  constructor(
    private readonly terminal: Terminal,
    private readonly asJson: boolean,
  ) {}

  table<Item>(items: readonly Item[], columns: Columns<Item>): void {
    if (items.length === 0 && !this.asJson) return this.terminal.remark('There is nothing to list.');
    const rows = items.map((item) => Object.values(columns).map((cellOf) => cellOf(item)));
    this.#print(items, align([Object.keys(columns), ...rows]));
  }

  /** A field that is undefined is one that the caller may not see, so it gets no row. */
  fields(result: unknown, fields: Readonly<Record<string, Cell>>): void {
    this.#print(result, align(Object.entries(fields).filter(([, cell]) => cell !== undefined)));
  }

  line(result: unknown, text: string): void {
    this.lines(result, [text]);
  }

  lines(result: unknown, lines: readonly string[]): void {
    this.#print(result, lines.map((line) => `${oneLine(line)}\n`).join(''));
  }

  /** The token alone goes to stdout, so that a script can capture it. */
  token(result: unknown, token: string, whose: string): void {
    this.terminal.remark(`This is the token of ${whose}. It is shown only this once.`);
    this.line(result, token);
  }

  #print(result: unknown, text: string): void {
    this.terminal.write(this.asJson ? `${toJson(result, 2)}\n` : text);
  }
}
