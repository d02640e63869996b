import { stringify } from 'csv-stringify/sync';
import type { CsvRows } from '../../application/audit/export-lines.js';

/** A spreadsheet that splits at semicolons, as many do, ignores the quotes and starts a cell after each one. */
const FORMULA_AFTER_SEMICOLON = /;[ "]*(?=[=+\-@＝＋－＠])/g;

export const csvRows: CsvRows = (rows) =>
  stringify(
    rows.map((row) => row.map((cell) => cell.replace(FORMULA_AFTER_SEMICOLON, "$&'"))),
    { quoted: true, escape_formulas: true },
  );
