import { stringify } from 'csv-stringify/sync';
import type { CsvRows } from '../../application/audit/export-lines.js';

/**
 * A spreadsheet may trim the spaces in front of a formula. One that splits at semicolons, as many do, ignores the
 * quotes and starts a cell after each one.
 */
const BEFORE_FORMULA = /(?:^\s+|;[\s"]*)(?=[=+\-@＝＋－＠])/g;

export const csvRows: CsvRows = (rows) =>
  stringify(
    rows.map((row) => row.map((cell) => cell.replace(BEFORE_FORMULA, "$&'"))),
    { quoted: true, escape_formulas: true },
  );
