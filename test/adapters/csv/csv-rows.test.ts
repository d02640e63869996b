import { expect, test } from 'vitest';
import { csvRows } from '../../../src/adapters/csv/csv-rows.js';

test.each([
  ['=1+1', "'=1+1"],
  ['  =1+1', "  '=1+1"],
  ['a;\u00a0@b', "a;\u00a0'@b"],
  ['a = b - c', 'a = b - c'],
])('the cell %j is no formula, also to a spreadsheet that trims it', (cell, written) => {
  expect(csvRows([[cell]])).toBe(`"${written}"\n`);
});
